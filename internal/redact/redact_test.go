package redact

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// body returns n random-looking characters. Samples are put together at run time so that no scanner finds one here.
func body(n int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	r := rand.New(rand.NewPCG(1, uint64(n)))
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

type sample struct{ kind, before, secret, after string }

func samples() []sample {
	begin, end := "-----BEGIN RSA PRIVATE"+" KEY-----", "-----END RSA PRIVATE"+" KEY-----"
	lines := body(64) + "\n" + body(63) + "+\n" + body(18)
	all := []sample{
		{"aws-key-id", "", "AKIA" + strings.ToUpper(body(16)), ""},
		{"aws-key-id", "id=", "ASIA" + strings.ToUpper(body(16)), "&x"},
		{"jwt", "cookie ", "eyJ" + body(20) + ".eyJ" + body(50) + "." + body(43), "."},
		{"private-key", "", begin + "\n" + lines + "==\n" + end, "\nnext"},
		{"private-key", "", begin + "\n" + lines, "… output truncated"},
		{"private-key", "", begin + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n" + lines, ""},
		{"private-key", "  1→", begin + "\n  2→" + body(64) + "\n  3→" + body(30), ""},
		{"private-key", "cut:\n", body(21) + "\n" + lines + "\n" + end, "\n"},
		{"private-key", `"private_key": "`, begin + `\n` + body(64) + `\n` + end, `\n",`},
		{"url-password", "postgres://app:", "hunter", "@db:5432/shop"},
		{"url-password", "redis://:", "p@ssw", "@cache/0"},
		{"url-password", "https://me@example.com:", "a/b#c9", "@example.com/a@b"},
		{"url-token", "https://", body(52), "@dev.example.com/a.git"},
		{"url-token", "?a=1&", "X-Amz-Signature=" + body(64), "&b=2"},
		{"password", "<server><password>", "hunter", "</password></server>"},
		{"password", "curl -s -u admin:", "hunter2", " localhost"},
		{"password", "curl --user 'me@example.com:", "hunter2", "'"},
		{"bearer-token", "use Bearer ", body(32), " here"},
		{"authorization", `-H "Authorization: Bearer `, "abc123", `"`},
		{"authorization", `{"authorization": "Basic `, "dXNlcjpwYXNz==", `"}`},
		{"cookie", "> Cookie: theme=dark; sid=", "9f86d081884c7d659a2feaa0c55ad015", "; lang=en\n"},
		{"cookie", "set-cookie: connect.sid=", "s%3A" + body(32), "; Path=/; Expires=Wed, 21 Oct 2026 07:28:00 GMT"},
		{"cookie", `{"Cookie": "a=`, body(24) + "; mode=1; b=" + body(24), `"}`},
		{"cookie", "Cookie: flag; consent=" + strings.Repeat("yes&", 200) + "; sid=", body(24), ""},
		{"cookie", `headers["Cookie"] = "sid=`, body(24), `"`},
		{"cookie", `document.cookie = "sid=`, body(24), `; path=/"`},
		{"cookie", "curl --cookie 'PHPSESSID=", "el4ukv0kqbvoirg7nkp4dncpk3", "' localhost"},
		{"password", "PGPASSWORD=", "hunter", " psql"},
		{"password", "export DB_PASSWORD=", "p@$$;w(0)rd&!", "\n"},
		{"password", "DB_PASS=", "letmein", ""},
		{"password", "MYSQL_PWD='", "a b c", "'"},
		{"password", "db:\n  password: ", "changeme", "\n  port: 1"},
		{"password", "the password: ", "hunter2", " works"},
		{"password", "passwd = ", "Tr0ub4dor&3", ""},
		{"password", `{"password": "`, `correct \"horse\" staple`, `", "a": 1}`},
		{"password", `password: str = "`, "hunter", `"`},
		{"password", `passphrase := "`, "cut off her", ""},
		{"password", "login --password ", "hunter", " --host x"},
		{"password", "login --password=", "hunter", " x"},
		{"password", "?user=a&password=", "hunter", "&next=b"},
		{"password", "Server=x;Password=", "hunter", ";User Id=b"},
		{"secret", "client_secret: ", body(30), ""},
		{"secret", `"credentials": "`, body(40), `"`},
		{"secret", `"auth": "`, body(40), `"`},
		{"token", "token = '", body(24), "'"},
		{"token", "DEPLOY_TOKEN=", "abcdefgh", ""},
		{"token", "//host/:_authToken=", body(36), ""},
		{"token", `env["API_TOKEN"] = "`, "abcdef", `"`},
		{"api-key", "aws_secret_access_key = ", body(19) + "/" + body(20), ""},
		{"api-key", "AWS_SECRET_ACCESS_KEY=", "/" + body(39), ""},
		{"api-key", "X-Api-Key: ", body(32), ""},
		{"api-key", "my API key: ", body(32), ""},
		{"api-key", "SECRET_KEY_BASE=", body(300), ""},
		{"api-key", "MAPS_KEY=", body(32), ""},
		{"api-key", "\x1b[32m", "sk-" + body(48), "\x1b[0m"},
		{"aws-key-id", "", "AKIA" + strings.ToUpper(body(16)) + "," + body(40), "\n"},
		{"private-key", "client-key-data: ", base64.StdEncoding.EncodeToString([]byte(begin + "\n" + lines)), "\n"},
		{"url-password", `open("root:`, "hunter", `@tcp(db:3306)/shop")`},
		{"password", "mysqldump -u root -p", "hunter", " shop"},
		{"password", "sshpass -p '", "hunter", "' ssh box"},
		{"password", "CREATE USER a WITH PASSWORD '", "hunter", "';"},
		{"password", "create user a identified by '", "hunter", "';"},
		{"password", "- name: DB_PASSWORD\n  value: ", "hunter2", "\n"},
		{"password", `{"name": "DB_PASSWORD", "value": "`, "hunter", `"}`},
		{"password", "PASSWORD ?= ", "hunter2", "\n"},
		{"password", "machine example.com login me password ", body(16), "\n"},
		{"password", `os.Setenv("DB_PASSWORD", "`, body(16), `")`},
		{"password", "**Password:** `", body(16), "`"},
		{"password", "my password is ", body(16), "."},
		{"password", "password: >-\n  ", body(20), "\n"},
		{"api-key", "api_key = (\n    \"", body(32), "\"\n)"},
		{"api-key", "aws configure set aws_secret_access_key ", body(40), ""},
		{"api-key", "AWS Secret Access Key [None]: ", body(40), ""},
		{"token", "export API_TOKEN=\\\n  ", body(32), ""},
		{"github-token", "", "ghp_" + body(12) + "\n" + body(24), " next"},
		{"github-token", "", "ghp_" + body(36), "\n3f9a1c20d4e5b6a7980112233445566778899aab"},
		{"api-key", "API_KEY=", body(50) + "\r\n  " + body(60) + "\r\n  " + body(21), "\nPORT=80"},
		{"anthropic-key", "密钥是", "sk-" + "ant-api03-" + body(40) + "_-" + body(50), "。"},
	}
	prefixes := map[string]string{
		"openrouter-key": "sk-or-v1-", "openai-key": "sk-proj- sk-svcacct- sk-admin-", "groq-key": "gsk_", "xai-key": "xai-",
		"perplexity-key": "pplx-", "replicate-token": "r8_", "huggingface-token": "hf_",
		"github-token": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "gitlab-token": "glpat- glptt- glrt- gldt- glcbt- gloas- glft- glsoat- glimt- glagent-",
		"slack-token": "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-1-", "slack-webhook": "hooks.slack.com/services/",
		"stripe-key": "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", "google-key": "AIza", "google-token": "ya29. GOCSPX- 1//0",
		"npm-token": "npm_", "pypi-token": "pypi-AgE", "docker-token": "dckr_pat_", "digitalocean-token": "dop_v1_",
		"sendgrid-key": "SG.", "shopify-token": "shpat_", "vault-token": "hvs.", "age-key": "AGE-SECRET-KEY-", "bedrock-key": "ABSK",
	}
	for _, kind := range slices.Sorted(maps.Keys(prefixes)) {
		for prefix := range strings.FieldsSeq(prefixes[kind]) {
			all = append(all, sample{kind, "first line\n", prefix + body(64), ". Next"})
		}
	}
	return all
}

func escape(s string) string {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(s)
	return b.String()[1 : b.Len()-2]
}

func TestMasksSecrets(t *testing.T) {
	for _, s := range samples() {
		text, want := s.before+s.secret+s.after, s.before+marker+s.kind+"]"+s.after
		for pad := range 40 { // every alignment to the filter's blocks
			gap := strings.Repeat("\n", pad)
			if got := Mask(gap + text + gap); got != gap+want+gap {
				t.Errorf("Mask(%q)\n got %q\nwant %q", text, got, want)
				break
			}
		}
		if got := Mask(escape(text)); got != escape(want) {
			t.Errorf("in JSON, Mask(%s)\n got %s\nwant %s", escape(text), got, escape(want))
		}
		if again, changed := sharedFilter().mask(want); changed {
			t.Errorf("%q is masked again: %q", want, again)
		}
	}
}

func TestBucketsFitTheTable(t *testing.T) {
	if n := len(sharedFilter().buckets); n > 256 {
		t.Fatalf("%d buckets cannot be told apart by one byte", n)
	}
}

func TestEveryRuleHasASample(t *testing.T) {
rules:
	for _, r := range rules() {
		alone := newFilter([]rule{r})
		for _, s := range samples() {
			if _, changed := alone.mask(s.before + s.secret + s.after); changed && s.kind == r.kind {
				continue rules
			}
		}
		t.Errorf("no sample for rule %s (%s)", r.kind, r.literal)
	}
}

var ordinary = []string{
	"", "Reset your password and try again.", "commit 3f9a1c20d4e5b6a7980112233445566778899aab",
	"session 5c1e9a70-1b2c-4d3e-8f40-5a6b7c8d9e0f", `"key": "5c1e9a70-1b2c-4d3e-8f40-5a6b7c8d9e0f"`,
	"token := next()", "password string", "password: string;", "  password: string\n", "max_tokens: 4096", `key = os.Getenv("X")`,
	`password = os.environ["DB_PASSWORD"]`, "Password: password,", "connect(password=password)", "secret = cfg.Secret",
	"apiKey: process.env.API_KEY,", "if password == other {", "Token::Comma", "token: token.IDENT", `token = "identifier"`,
	"task-runner-for-the-nightly-build-2024", "disk-usage-of-all-volumes-in-zone-1a", "sk-learn-compatible-estimator-api",
	"PASSWORD=$DB_PASSWORD", `TOKEN="${GITHUB_TOKEN}"`, "API_KEY=$(cat key)", "token: ${{ secrets.TOKEN }}", "API_KEY=<your key>",
	"API_KEY=your-key-here", `password = ""`, "PASSWORD=\nUSER=me", "password: ********", `printf("password=%s\n", p)`,
	`fmt.Print("Password: ")`, `"password=" + p + "&"`, "PWD=/home/me/src", "--- PASS: TestSum256 (0.00s)", "ok PASS: 12",
	"Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "the bearer authentication scheme", "the --password flag is gone",
	"Cookie: theme=dark; lang=en", "Set-Cookie: id=; Domain=accounts.example.com; Max-Age=0", "Cookie: sid=$SESSION", "cookie = jar.CookiesForURL(u)",
	"http://localhost:8080/@me", "https://user:${PASS}@host", "ssh://git@host:22/repo", "docker run -u 1000:1000 image",
	`const header_api_key = "X-Api-Key"`, "hf_hub_download_with_retries_and_cache", "npm_config_registry", "ASIA_PACIFIC",
	"--- PASS: TestAddr/ipv4-in-ipv6 (0.00s)", "PrivateKey: testRSA2048PrivateKey,", "API_KEY=sk-ant-...", "k.PrivateKey = MarshalPKCS1PrivateKey(k)", "secret = tls13.NewSecret(hash.New, key)",
	"mysql -u root -p shop", "docker run --name mysql -p3306:3306 mysql", "mysql -p$PASS", `Sprintf("%s:%s@tcp(%s)/", u, p, h)`,
	"a user is identified by name", `["DB_PASSWORD", "DB_USER"]`, `{ label: "Password", value: "password" }`, "secret = toBase64Url(k)",
	"1a2b3c4 Rotate the secret\n3f9a1c20d4e5 Add a test", "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {}",
	"ca: " + base64.StdEncoding.EncodeToString([]byte("-----BEGIN CERTIFICATE-----\n"+body(64))),
	`"-----BEGIN PRIVATE` + ` KEY-----" + body + "-----END PRIVATE` + ` KEY-----"`,
}

func TestLeavesOrdinaryText(t *testing.T) {
	for _, text := range ordinary {
		for _, text := range []string{text, escape(text)} {
			if got := Mask(text); got != text {
				t.Errorf("Mask(%q) = %q", text, got)
			}
		}
	}
	all := strings.Join(ordinary, "\n\n")
	if n := testing.AllocsPerRun(10, func() { Mask(all) }); n != 0 {
		t.Errorf("%v allocations with nothing to mask", n)
	}
}

// goSources returns the files of the Go toolchain that match the patterns.
func goSources(t testing.TB, patterns ...string) (texts []string) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", pattern))
		if len(paths) == 0 {
			t.Fatalf("no Go sources match %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts = append(texts, string(text))
		}
	}
	return texts
}

func TestLeavesSourceCode(t *testing.T) {
	for _, text := range goSources(t, "go/*/*.go", "text/*/*.go", "encoding/json/*.go", "runtime/*.go") {
		for line := range strings.Lines(text) {
			if got := Mask(line); got != line {
				t.Errorf("Mask(%q) = %q", line, got)
			}
		}
	}
}

// Splices of samples reach the edges of every rule: text that ends early, and rules that overlap.
func TestSplicedText(t *testing.T) {
	parts := append([]string{}, ordinary...)
	for _, s := range samples() {
		parts = append(parts, s.before+s.secret+s.after, escape(s.before+s.secret+s.after))
	}
	r := rand.New(rand.NewPCG(2, 3))
	for range 100_000 {
		var text string
		for range 1 + r.IntN(4) {
			part := parts[r.IntN(len(parts))]
			part = part[:len(part)-r.IntN(len(part)+1)*r.IntN(2)]
			text += part[r.IntN(len(part)+1)*r.IntN(2):]
		}
		checkSettles(t, text)
	}
}

func checkSettles(t *testing.T, text string) {
	masked := text
	for range 5 {
		var changed bool
		if masked, changed = sharedFilter().mask(masked); !changed {
			return
		}
	}
	t.Fatalf("masking %q does not settle: %q", text, masked)
}

func FuzzMask(f *testing.F) {
	for _, s := range samples() {
		f.Add(s.before + s.secret + s.after)
	}
	f.Fuzz(checkSettles)
}

func benchmark(b *testing.B, texts ...string) {
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		for _, text := range texts {
			Mask(text)
		}
	}
}

func BenchmarkSourceCode(b *testing.B) {
	benchmark(b, goSources(b, "go/*/*.go", "net/http/*.go", "crypto/tls/*.go", "runtime/*.go", "os/*.go")...)
}

// The rate must not fall as the text grows.
func BenchmarkRepeated(b *testing.B) {
	for _, unit := range []string{"token=", "key", "sk-", ".eyJ", "://a:", `secret:"$`, "pass ", "bearer ", "curl -u a", "password=$A", "mysql ", "@tcp(", "secret aB3",
		"-----END PRIVATE" + " KEY-----", "-----BEGIN PRIVATE" + " KEY-----"} {
		b.Run(unit+"/64K", func(b *testing.B) { benchmark(b, strings.Repeat(unit, 64<<10/len(unit))) })
		b.Run(unit+"/1M", func(b *testing.B) { benchmark(b, strings.Repeat(unit, 1<<20/len(unit))) })
	}
}

func TestNamedKeepsOnlyTheNamesThatTellASecret(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"password", `hun"ter`, `password: "[REDACTED:password]"`},
		{"API_TOKEN", body(24), `API_TOKEN: "[REDACTED:token]"`},
		{"token", "ghp_" + body(36), "[REDACTED:github-token]"},
		{"password", "$DB_PASSWORD", "$DB_PASSWORD"},
		{"key", "Enter", "Enter"},
		{"command", "login <user> <password> now", "login <user> <password> now"},
	} {
		if got := Mask(Named(c.name, c.value)); got != c.want {
			t.Errorf("%s = %q is masked as %q, want %q", c.name, c.value, got, c.want)
		}
	}
}
