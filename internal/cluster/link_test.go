package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"

	"github.com/farsight/farsight/internal/testkit"
)

func file(t *testing.T, format string, args ...any) string {
	path := filepath.Join(t.TempDir(), "file")
	testkit.Must(0, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	return path
}

// wantEntry connects, and checks the error if one is wanted. Every secret in
// these tests holds "s3cr".
func wantEntry(t *testing.T, server Server, refusal string) {
	t.Helper()
	l, err := dial(t.Context(), server, "test")
	if err == nil {
		l.close()
	} else if refusal == "" || strings.Contains(err.Error(), "s3cr") {
		t.Error(err)
	}
	if refusal != "" {
		wantError(t, err, refusal)
	}
}

func TestNamesHoldNoSecret(t *testing.T) {
	for address, want := range map[string]string{
		"host":                                "nats://host",
		"me:s3cr@host:1":                      "nats://host:1",
		"tls://s3cr@[::1]:1, nats://s3cr@b:2": "tls://[::1]:1,nats://b:2",
		"wss://me:s3cr%2F@host/path?k=s3cr":   "wss://host",
		"nats://s3cr/et@host":                 "",
		"nats://s3cr#et@host":                 "",
		"nats://s3cr,et@host":                 "",
		"nats://me:a@s3cr/et@host":            "",
		"nats://me:s3cr%zz@host":              "",
		"http://host":                         "",
	} {
		if name, err := (Server{URL: address}).Name(); name != want || (err == nil) == (want == "") || strings.Contains(fmt.Sprint(err), "s3cr") {
			t.Errorf("%s: got %q, %v; want %q", address, name, err, want)
		}
	}
}

func TestServersThatCannotServe(t *testing.T) {
	t.Parallel()
	plain := testkit.StartNATS(t)
	wantEntry(t, Server{URL: plain.Address}, "start it with -js")
	wantEntry(t, Server{URL: plain.Address}, "systemctl disable --now nats-server")
	wantEntry(t, Server{URL: "tls://" + plain.Address}, "secure connection not available")
	plain.Kill()
	wantEntry(t, Server{URL: "me:s3cr@" + plain.Address}, plain.Address+": nothing answers there")
}

func TestPasswordsAndTokens(t *testing.T) {
	t.Parallel()
	address := testkit.StartNATS(t, "-js", "--user", "me", "--pass", "s3cr/et").Address
	wantEntry(t, Server{URL: "me:s3cr%2Fet@" + address}, "")
	wantEntry(t, Server{URL: address, User: "me", Password: "s3cr/et"}, "")
	wantEntry(t, Server{URL: "me:s3cr@" + address}, "Authorization Violation")

	guarded := testkit.StartNATS(t, "-js", "--auth", "s3cr")
	wantEntry(t, Server{URL: guarded.Address}, "Authorization Violation")
	wantEntry(t, Server{URL: guarded.Address, Token: "s3cr"}, "")
}

func TestTLSBothWays(t *testing.T) {
	t.Parallel()
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "test"
	pemFile := func(kind string, content []byte) string {
		return file(t, "%s", pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}))
	}
	cert := pemFile("CERTIFICATE", testkit.Must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)))
	key := pemFile("PRIVATE KEY", testkit.Must(x509.MarshalPKCS8PrivateKey(private)))
	url := "tls://" + testkit.StartNATS(t, "-js", "--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert).Address

	wantEntry(t, Server{URL: url, CA: cert, Cert: cert, Key: key}, "")
	wantEntry(t, Server{URL: url, Cert: cert, Key: key}, "certificate")
	wantEntry(t, Server{URL: url, CA: cert}, "the NATS server "+url)
}

func TestSeedFiles(t *testing.T) {
	t.Parallel()
	user := testkit.Must(nkeys.CreateUser())
	address := testkit.StartNATS(t, "-js", "-c", file(t, "authorization { users: [{nkey: %s}] }", testkit.Must(user.PublicKey()))).Address
	wantEntry(t, Server{URL: address, NKey: file(t, "%s\n", testkit.Must(user.Seed()))}, "")
	wantEntry(t, Server{URL: address, NKey: file(t, "%s\n", testkit.Must(testkit.Must(nkeys.CreateUser()).Seed()))}, "Authorization Violation")
	wantEntry(t, Server{URL: address, NKey: file(t, "s3cr")}, "seed")
}

// token returns the JWT in which one key vouches for another.
func token(issuer, subject nkeys.KeyPair, claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	text := encode([]byte(`{"typ":"JWT","alg":"ed25519-nkey"}`)) + "." +
		encode(fmt.Appendf(nil, `{"iss":%q,"sub":%q,"nats":{"version":2,%s}}`, testkit.Must(issuer.PublicKey()), testkit.Must(subject.PublicKey()), claims))
	return text + "." + encode(testkit.Must(issuer.Sign([]byte(text))))
}

func TestCredentialsFiles(t *testing.T) {
	t.Parallel()
	operator, user := testkit.Must(nkeys.CreateOperator()), testkit.Must(nkeys.CreateUser())
	system, account := testkit.Must(nkeys.CreateAccount()), testkit.Must(nkeys.CreateAccount())
	const unlimited = `"subs":-1,"data":-1,"payload":-1`
	config := file(t, "operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {\n%[2]s: %q\n%s: %q\n}",
		token(operator, operator, `"type":"operator"`),
		testkit.Must(system.PublicKey()), token(operator, system, `"type":"account"`),
		testkit.Must(account.PublicKey()), token(operator, account, `"type":"account","limits":{`+unlimited+`,"conn":-1,"disk_storage":-1,"streams":-1,"consumer":-1}`))
	address := testkit.StartNATS(t, "-js", "-c", config).Address
	creds := file(t, "-----BEGIN NATS USER JWT-----\n%s\n------END NATS USER JWT------\n\n"+
		"-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n", token(account, user, `"type":"user",`+unlimited), testkit.Must(user.Seed()))

	wantEntry(t, Server{URL: address, Creds: creds}, "")
	wantEntry(t, Server{URL: address}, "Authorization Violation")
	wantEntry(t, Server{URL: address, Creds: creds + ".missing"}, "file.missing")
}

func TestAStrictAccountWithThePermissionsInTheManual(t *testing.T) {
	t.Parallel()
	permissions := regexp.MustCompile(`(?s)permissions \{.*?\n\}`).Find(testkit.Must(os.ReadFile("../../docs/machines.md")))
	config := file(t, "accounts { chess {\njetstream { max_file: 64MB, max_bytes_required: true }\nusers [{ user: me, password: s3cr, %s }]\n} }\n", permissions)
	if permissions == nil {
		t.Fatal("the manual gives no permissions")
	}
	server := Server{URL: testkit.StartNATS(t, "-js", "-c", config).Address, User: "me", Password: "s3cr"}
	c, _ := coordinator(t, server)
	startWorker(t, server, testEngine, 1, honestly)
	job := newJob(t, 2, 1)
	job.wantLocalGames(t, job.start(t, c)())
	testkit.Eventually(t, "the queue to be empty", func() bool { return queued(t, c) == 0 })
}
