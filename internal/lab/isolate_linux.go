package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// runIsolated runs the tests in new namespaces. An error means that none of them ran.
func runIsolated(ctx context.Context) (int, error) {
	// The CLIs treat root differently, so root becomes an ordinary user inside.
	uid, gid := cmp.Or(os.Getuid(), 1000), cmp.Or(os.Getgid(), 1000)
	cmd := again(ctx, stageInit)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_NET_ADMIN, unix.CAP_SYS_ADMIN},
		Pdeathsig:   unix.SIGKILL,
	}
	runtime.LockOSThread() // Pdeathsig follows the thread
	status, err := exitStatus(cmd)
	if status == setupFailed {
		err = errors.New("they could not be set up")
	}
	return status, err
}

// runInit sets up the namespaces, starts the tests and reaps orphans. When it ends the kernel ends all that is left.
func runInit() (int, error) {
	runtime.LockOSThread() // capabilities are dropped per thread
	err := errors.Join(
		raiseLoopback(),
		unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""),
		nameUser(),
		mountSmallDisk(),
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0),
	)
	if err != nil {
		return setupFailed, err
	}
	tests := again(context.Background(), stageIsolated)
	if err := tests.Start(); err != nil {
		return setupFailed, err
	}
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, 0, nil); {
		case pid == tests.Process.Pid:
			return status.ExitStatus(), nil
		case err != nil && !errors.Is(err, unix.EINTR):
			return 0, err
		}
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

func mountSmallDisk() error {
	dir := filepath.Join(os.Getenv(runDirVar), smallDisk)
	return errors.Join(os.Mkdir(dir, 0o700), unix.Mount("tmpfs", dir, "tmpfs", 0, "size=24m"))
}

// nameUser gives the user an account, which Node and ssh insist on, and one that does not lead to a real home.
func nameUser() error {
	dir := os.Getenv(runDirVar)
	for name, entry := range map[string]string{
		"passwd": fmt.Sprintf("dev:x:%d:%d::%s:/bin/bash\n", os.Getuid(), os.Getgid(), dir),
		"group":  fmt.Sprintf("dev:x:%d:\n", os.Getgid()), // the only one in here; sshd would give a terminal to "tty"
	} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(entry), 0o600); err != nil {
			return err
		}
		if err := unix.Mount(path, "/etc/"+name, "", unix.MS_BIND, ""); err != nil {
			return err
		}
	}
	return nil
}
