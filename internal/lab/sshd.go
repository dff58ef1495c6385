package lab

import (
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
)

const sshd = "/usr/sbin/sshd" // it insists on an absolute path, and is not on every user's PATH

// Connect starts an sshd on loopback whose sessions have the other lab's HOME and
// environment, and makes it this lab's ssh host of that name. Both have keys and settings of their own.
func (l *Lab) Connect(name string, other *Lab) {
	l.t.Helper()
	l.Output(l.Home, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", l.Path("key-"+name))
	other.Output(other.Home, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", other.Path("host-key"))
	other.Write("authorized", l.Read("key-"+name+".pub"))
	l.Write("known-"+name, name+" "+other.Read("host-key.pub"))

	listener, err := new(net.ListenConfig).Listen(l.t.Context(), "tcp", "127.0.0.1:0")
	l.must(err)
	address := listener.Addr().(*net.TCPAddr)
	l.must(listener.Close())
	var variables strings.Builder
	for _, variable := range slices.Sorted(maps.Keys(other.Env)) {
		fmt.Fprintf(&variables, " %q", variable+"="+other.Env[variable])
	}
	other.Write("sshd.conf", fmt.Sprintf(`ListenAddress %s
HostKey %[2]s/host-key
AuthorizedKeysFile %[2]s/authorized
PidFile none
StrictModes no
UsePAM no
PermitUserRC no
AuthenticationMethods publickey
SetEnv%s
`, address, other.Home, &variables))
	server := other.Command(other.Home, sshd, "-D", "-f", other.Path("sshd.conf"), "-E", other.Path("sshd.log"))
	l.must(server.Start())
	l.t.Cleanup(func() {
		_ = server.Wait() // the test's end has killed it
		if l.t.Failed() {
			l.t.Log("sshd said:\n", other.Read("sshd.log"))
		}
	})
	l.Until("sshd to listen", func() bool { return other.Exists("sshd.log") && strings.Contains(other.Read("sshd.log"), "listening") })

	// ssh finds its settings by the account's home folder, not by HOME. Any other name leads to the
	// same server, and fails there for want of a known key.
	l.Write("ssh.conf", fmt.Sprintf(`Host %s
  HostKeyAlias %[1]s
Host *
  HostName 127.0.0.1
  Port %[2]d
  UserKnownHostsFile %[3]s/known-%[1]s
  IdentityFile %[3]s/key-%[1]s
  IdentitiesOnly yes
  IdentityAgent none
  GlobalKnownHostsFile none
`, name, address.Port, l.Home))
	l.Write("ssh-bin/ssh", fmt.Sprintf("#!/bin/sh\nexec /usr/bin/ssh -F %s \"$@\"\n", l.Path("ssh.conf")))
	l.must(os.Chmod(l.Path("ssh-bin/ssh"), 0o700))
	l.Env["PATH"] = l.Path("ssh-bin") + ":" + l.Env["PATH"]
}
