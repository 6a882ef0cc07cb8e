package e2e

import (
	"testing"
)

// These tests are about values that a missing pillar key leaves behind, or that could be read in two ways.

// dbValues returns the decoded data of the Secret "db".
func (e *env) dbValues() M {
	e.Helper()
	values := M{}
	for key, value := range e.live("secret", "db").Map("data") {
		values[key] = unbase64(value.(string))
	}
	return values
}

func (e *env) dbPresent(arguments kw) result {
	e.Helper()
	return e.state("secret_present", kw{"name": "db"}, arguments)
}

var dbWithRealPassword = secret("db", "password", "the-real-one")

func TestWordNoneIsFoundInABlockAndAPatch(t *testing.T) {
	e := setup(t)
	e.present(dbWithRealPassword)
	e.failed(e.dbPresent(kw{"data": M{"password": "None\n"}}), "data.password is None, ")
	e.failed(e.present(secret("db", "password", "None\n")), "stringData.password is None, ")
	e.contains(e.refused("patch_object", "Secret", "db", y("stringData: {password: None}")), "password is None")
	e.equal(e.dbValues(), M{"password": "the-real-one"})
}

func TestMissingMapRemovesNoKey(t *testing.T) {
	d := setupApp(t)
	db := func(fields M) M { return object("v1", "Secret", "db", fields) }
	for _, attempt := range []func(M) result{
		func(o M) result { return d.present(o) }, func(o M) result { return d.attempt(o) },
	} {
		d.succeeded(attempt(dbWithRealPassword))
		d.failed(attempt(db(M{"stringData": nil})), "stringData is null")
		d.equal(d.dbValues(), M{"password": "the-real-one"})
	}
	d.changed(d.deploy(db(M{"stringData": M{}})))
	d.patch("secret", "db", y("stringData: {token: a-controllers}"))
	d.unchanged(d.deploy(db(M{"data": nil})))
}

func TestMissingSelectorSelectsNoOtherPods(t *testing.T) {
	e := setup(t)
	e.succeeded(e.state("service_present", kw{"spec": y("{ports: [80], selector: {app: web}}")}))
	e.failed(e.state("service_present", kw{"spec": y("{ports: [80], selector: null}")}, preview),
		"spec.selector is null")
	for _, selector := range []string{
		"matchLabels: null", "matchExpressions: [{key: app, operator: NotIn, values: [None]}]",
	} {
		e.failed(e.present(policyWith(M{"podSelector": y(selector)})), "missing pillar value")
	}
}

func TestNextPlainPasswordOfASourceDoesNotTurnIntoBytes(t *testing.T) {
	e := setup(t)
	present := func(password string) result {
		return e.dbPresent(kw{"source": e.write("db.yaml", "kind: Secret\ndata: {password: "+password+"}")})
	}
	e.dbPresent(kw{"string_data": M{"password": "hunter22"}})
	e.contains(at(e.unchanged(present("hunter22")).Warnings, "0"), "move it to stringData")
	e.failed(present("hunter23"))
	e.succeeded(present("/w=="))
	e.equal(e.live("secret", "db")["data"], M{"password": "/w=="})
}

func TestKeyWithoutAValueInAPlainFileIsEmptyButEmptiesNoPassword(t *testing.T) {
	e := setup(t)
	source := kw{"source": e.write("db.yaml",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: \n")}
	e.changed(e.state("manifest_present", source))
	e.present(dbWithRealPassword)
	e.failed(e.state("manifest_present", source), "data.password would be emptied")
}

func TestSecretIsEmptiedOnlyByARollbackOrAfterItsKeyIsRemoved(t *testing.T) {
	d, empty := setupApp(t), secret("db", "password", "")
	d.changed(d.deploy(empty))
	d.changed(d.deploy(dbWithRealPassword))
	d.failed(d.attempt(empty), "data.password would be emptied")
	d.equal(d.dbValues(), M{"password": "the-real-one"})
	d.rollBack()
	d.equal(d.dbValues(), M{"password": ""})

	d.changed(d.deploy(dbWithRealPassword))
	d.changed(d.state("secret_data_absent", kw{"object": "db", "keys": []any{"password"}}))
	d.changed(d.deploy(empty))
	d.equal(d.dbValues(), M{"password": ""})
}

func TestAmbiguousDataIsRefusedUnlessTheLiveSecretSaysHowToReadIt(t *testing.T) {
	e, user := setup(t), M{"user": "Mike"}
	e.lacks(e.failed(e.dbPresent(kw{"data": user}), "data.user", "string_data", "encoded_data").Comment, "Mike")
	for _, c := range [][2]string{{"string_data", "Mike"}, {"encoded_data", "2)\x1e"}} {
		e.empty(e.dbPresent(kw{c[0]: user}).Warnings)
		e.contains(at(e.unchanged(e.dbPresent(kw{"data": user})).Warnings, "0"), "could be plain text or base64")
		e.equal(e.dbValues(), M{"user": c[1]})
	}
	e.failed(e.dbPresent(kw{"encoded_data": M{"user": "no!"}}), "is not base64")
}

func TestSecretForAnotherNamespaceDoesNotLandInDefault(t *testing.T) {
	e := setup(t)
	bare := object("v1", "Secret", e.ns)
	source := e.write("db.json", bare.With("metadata.namespace", e.ns))
	arguments := kw{"name": e.ns, "namespace": omit, "source": source}
	e.failed(e.state("secret_present", arguments))
	e.in("default").missing("secret", e.ns)
	e.in("default").create(bare)
	e.succeeded(e.state("secret_present", arguments))
}
