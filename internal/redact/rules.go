package redact

// A rule recognises one shape of secret around a literal.
type rule struct {
	kind    string // shown in the mask
	literal string
	gram    int // offset of the literal's three rarest bytes, which the filter looks for
	anyCase bool
	find    finder
}

// A finder is given the place of a rule's literal and returns the secret there, if any.
type finder func(text string, literal span) span

// rules lists every shape. Of two rules with the same gram, the earlier is tried first.
func rules() []rule {
	var all []rule
	add := func(kind string, find finder, literals ...string) {
		for _, literal := range literals {
			all = append(all, rule{kind: kind, literal: literal, find: find})
		}
	}
	rare := func(kind string, find finder, literal string, gram int) {
		all = append(all, rule{kind: kind, literal: literal, gram: gram, find: find})
	}
	word := func(kind string, find finder, literal string, gram int) {
		all = append(all, rule{kind: kind, literal: literal, gram: gram, anyCase: true, find: find})
	}

	add("anthropic-key", prefixed(16, base64URL), "sk-ant-")
	add("openrouter-key", prefixed(20, base64URL), "sk-or-v1-")
	add("openai-key", prefixed(20, base64URL), "sk-proj-", "sk-svcacct-", "sk-admin-")
	add("api-key", ambiguous(20, base64URL), "sk-")
	add("groq-key", ambiguous(20, base64URL), "gsk_")
	add("xai-key", ambiguous(20, base64URL), "xai-")
	add("perplexity-key", ambiguous(20, base64URL), "pplx-")
	add("replicate-token", ambiguous(30, base64URL), "r8_")
	add("huggingface-token", ambiguous(20, base64URL), "hf_")
	add("github-token", prefixed(20, identifier), "ghp_", "gho_", "ghu_", "ghs_", "ghr_")
	rare("github-token", prefixed(20, identifier), "github_pat_", 5)
	add("gitlab-token", prefixed(16, base64URL|dot), "glpat-", "glptt-", "glrt-", "gldt-", "glcbt-", "gloas-", "glft-", "glsoat-", "glimt-", "glagent-")
	add("slack-token", prefixed(10, base64URL|dot), "xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-", "xoxs-")
	rare("slack-token", prefixed(10, base64URL|dot), "xapp-1-", 3)
	rare("slack-webhook", prefixed(20, base64URL|slash), "hooks.slack.com/services/", 3)
	add("stripe-key", ambiguous(10, identifier), "sk_live_", "sk_test_", "rk_live_", "rk_test_")
	add("stripe-key", prefixed(20, identifier|slash), "whsec_")
	add("google-key", ambiguous(30, base64URL), "AIza")
	add("google-token", prefixed(20, base64URL|dot), "ya29.", "GOCSPX-")
	add("google-token", ambiguous(40, base64URL), "1//0")
	add("aws-key-id", awsKeyID, "AKIA", "ASIA")
	rare("bedrock-key", ambiguous(60, base64Std), "ABSK", 1)
	add("npm-token", ambiguous(30, letter|digit), "npm_")
	add("pypi-token", prefixed(30, base64URL), "pypi-AgE")
	add("docker-token", prefixed(20, base64URL), "dckr_pat_")
	add("digitalocean-token", prefixed(40, letter|digit), "dop_v1_")
	add("sendgrid-key", ambiguous(60, base64URL|dot), "SG.")
	add("shopify-token", prefixed(30, letter|digit), "shpat_")
	add("vault-token", ambiguous(24, base64URL), "hvs.")
	rare("age-key", prefixed(40, letter|digit), "AGE-SECRET-KEY-", 2)

	add("jwt", jwt, ".eyJ")
	rare("private-key", privateKey, "VATE KEY", 3)
	add("private-key", encodedPrivateKey, "LS0tLS1CRUdJTi")
	add("url-password", dsnPassword, "@tcp(")
	add("url-password", urlPassword, "://")
	add("url-token", urlToken, "://")
	rare("url-token", prefixed(32, letter|digit), "X-Amz-Signature=", 3)
	add("password", curlUser, "-u ", "--user ")
	rare("password", mysqlPassword, "mysql", 1)
	rare("password", followingWord, "sshpass -p", 1)
	word("password", followingString, "identified by ", 10)
	word("bearer-token", bearer, "bearer ", 0)
	word("authorization", authorization, "authorization", 5)
	word("cookie", cookies, "cookie", 2)

	word("password", assigned(certain), "password", 2)
	word("password", assigned(certain), "passwd", 2)
	word("password", assigned(certain), "passphrase", 3)
	word("password", assigned(passName), "pass", 0)
	word("password", assigned(ifQualified), "pwd", 0)
	word("secret", assigned(certain), "secret", 1)
	word("secret", assigned(doubtful), "credential", 6)
	word("secret", assigned(doubtful), "auth", 0)
	word("token", assigned(ifQualified), "token", 0)
	word("api-key", assigned(keyName), "key", 0)
	return all
}
