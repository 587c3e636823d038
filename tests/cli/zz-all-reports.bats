# Runs last, over every report that the other tests produced.
load helpers

setup_file() {
	[ -n "${WHOLE_SUITE:-}" ] || skip "it needs the reports of the whole suite; use tests/run"
}

@test "every report is valid by the schema" {
	"$EGLDOCTOR" schema >schema.json
	/usr/bin/python3 - "$REPORTS"/*.json "$FIXTURES"/*.json "$FIXTURES"/*/*.json <<-'END'
		import json, sys, jsonschema
		schema = json.load(open("schema.json"))
		jsonschema.Draft202012Validator.check_schema(schema)
		validator = jsonschema.Draft202012Validator(schema)
		assert len(sys.argv) > 200 and not validator.is_valid({"schema": 1})
		for path in sys.argv[1:]:
		    validator.validate(json.load(open(path)))
	END
}

@test "a report has an error exactly when it fails, and each failure has a finding that blocks it" {
	run jq -r 'select(.ok == any(.findings[]; .severity == "error")
		or ([.capabilities | to_entries[] | select(.value == "fail") | .key] - [.findings[].blocks[]] != [])) | input_filename' "$REPORTS"/*.json
	echo "$output"
	[ "$status $output" = "0 " ]
}

@test "every finding in the catalogue is produced by some scenario" {
	needs_sandbox
	needs_plain_build "skip some scenarios"
	run comm -23 <("$EGLDOCTOR" explain | cut -d ' ' -f 1 | sort) <(jq -r '.findings[].id' "$REPORTS"/*.json | sort -u)
	echo "$output"
	[ -z "$output" ]
}
