package e2e

var deployLoginWeb = deployment("web", 0, y("env: [{name: LOGIN, value: '{{ .Values.password }}'}]"))

var deployChartCases = deployCases{
	"a rollback hides the passwords of both revisions": func(d *deployer) {
		d.useChart(M{"web": deployLoginWeb})
		shown := L{
			d.deploy(withValues("password: first-pw")), d.deploy(withValues("password: second-pw")),
			d.rollBack(preview), d.rollBack(),
		}
		d.useChart(M{"never": d.stalled()})
		failed := d.attempt(withValues("password: third-pw"), withRollback)
		d.contains(failed.Changes["rollback"], "LOGIN")
		d.lacks(append(shown, failed), "-pw")
	},

	"a password that leaves a chart is not shown": func(d *deployer) {
		d.useChart(M{"settings": deployLoginWeb})
		d.deploy(withValues("password: first-pw"))
		d.useChart(M{"settings": deployment("web", 0)})
		for _, shown := range []result{d.deploy(preview), d.deploy()} {
			d.contains(shown, "LOGIN")
			d.lacks(shown, "first-pw")
		}
	},

	"a password in a URL is hidden": func(d *deployer) {
		d.useChart(nil)
		shown := L{
			d.deploy(withValues("greeting: postgres://app:s3cretpw@db/x")),
			d.deploy(withValues("greeting: jdbc:mysql://db/x?user=a&password=0th3rpw")),
		}
		d.contains(shown, "greeting")
		d.lacks(shown, "s3cretpw", "0th3rpw")
	},

	"the word None is found in a hook, and values must not be None": func(d *deployer) {
		d.useChart(M{"early": chartHook(secret("early", "password", "{{ .Values.password }}"), "pre-install")})
		d.contains(d.refusal(withValues("password: None")), "the hook Secret early")
		d.contains(d.refusal(kw{"values": nil}), "'values' must not be None")
	},

	"a chart may render nulls of its own": func(d *deployer) {
		d.useChart(M{"a": mapOne.With("data", M{"x": nil}), "b": secret("one").With("stringData", M{"y": nil})})
		d.changed(d.deploy())
	},

	"a chart that recurses without end is stopped": func(d *deployer) {
		const again = "{{ tpl .Values.greeting . }}"
		d.useChart(M{"values.yaml": M{"greeting": again}, "settings": again})
		d.contains(d.refusal(), "over the limit of")
	},

	"a chart that takes too much memory is stopped": func(d *deployer) {
		d.useChart(M{"settings": `{{ range until 99 }}{{ repeat 99999999 "x" }}{{ end }}`})
		d.contains(d.refusal(), "over the limit of 1024 MiB")
	},

	"without a version, a chart keeps the one that it has": func(d *deployer) {
		server := d.newChartServer()
		// One deployer takes the chart from the repository, and another from the registry.
		deploys := func(arguments kw, want string) {
			d.Helper()
			for name, repo := range map[string]string{"http": server.openRepo, "oci": server.openRegistry} {
				d.other(name).deploy(kw{"source": "web", "repo": repo, "repo_plain_http": true}, arguments)
				d.equal(L{name, d.dataOf(name + "-web")["version"]}, L{name, want})
			}
		}
		d.writeChart("web", nil)
		server.publish("web", "1.0.0")
		deploys(nil, "1.0.0")
		server.publish("web", "1.1.0")
		deploys(withValues("greeting: hi"), "1.0.0")
		deploys(kw{"version": "*"}, "1.1.0")
		deploys(nil, "1.1.0")
		deploys(kw{"version": "1.0.0"}, "1.0.0")
		deploys(nil, "1.0.0")
	},
}
