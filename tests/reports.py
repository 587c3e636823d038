#!/usr/bin/python3 -B
"""Usage: reports.py EGLDOCTOR FILE...

What must hold of every report. Each is checked as it is diagnosed today, and again with the facts
of its optional checks taken out, so that no answer can rest on one that did not run.
"""
import concurrent.futures
import json
import os
import subprocess
import sys

import jsonschema


def results(report):
    """Every probe in a report: the first, and those of the trials that were kept."""
    return [report] + [trial["exam"] for trial in report.get("trials", []) if trial.get("exam")]


def gathered(report, key):
    return [item for result in results(report) for item in result.get(key, [])]


def tried(*kinds):
    def ran(report):
        trials = report.get("trials", []) + report.get("side_trials", [])
        return any(proposal["rule"] in kinds for trial in trials for proposal in trial["remedies"])

    return ran


def attempted(*variants):
    def ran(report):
        return any(attempt["variant"] in variants or attempt["route"] in variants for attempt in gathered(report, "attempts"))

    return ran


def has_state(report):
    return bool(gathered(report, "gpu_states"))


def listed_alone(report):
    drivers = [driver for result in results(report) for api in result.values() if isinstance(api, dict) for driver in api.get("drivers", [])]
    return any(driver["alone"]["status"] != "skipped" for driver in drivers)


# The questions whose facts are not always gathered, and what shows that they were.
NEEDS = {
    "it fails only sometimes?": tried("intermittent"),
    "an implicit layer breaks it?": tried("layer-breaks"),
    "the loader looks in the wrong place?": tried("loader-search-path"),
    "a trailing slash missing?": tried("slash-missing"),
    "a variable hides the drivers?": tried("drivers-overridden"),
    "a driver installed, but not registered?": tried("driver-unregistered"),
    "a variable breaks it?": tried("bad-variable"),
    "the driver needs a setting?": tried("setting-needed"),
    "an entry of a library path breaks it?": tried("library-shadowed"),
    "the driver needs libEGL.so?": tried("unversioned-library-missing"),
    "another fault's fix helps?": lambda report: len(results(report)) > 1,
    "config, API or surface?": attempted("other-api", "core-profile", "pbuffer", "no-config", "not-current"),
    "it looks at the EGL context?": attempted("false-context", "glx"),
    "shared context made?": attempted("gl-sharing"),
    "the GPU's state known?": has_state,
    "its memory full?": has_state,
    "it needs a reset?": has_state,
    "closed to this process by its compute mode?": has_state,
    "a driver dies alone?": listed_alone,
    "a plain probe fails too?": lambda report: bool(report.get("steps")),
}


def broken_promises(report):
    findings = report["findings"]
    leaves = {line["finding"] for line in report["tree"] if line.get("finding")}
    if leaves != {finding["id"] for finding in findings}:
        yield f"the leaves are {sorted(leaves)}, and the findings {[finding['id'] for finding in findings]}"
    for line in report["tree"]:
        if line.get("answer") in ("yes", "no") and not NEEDS.get(line["label"], bool)(report):
            yield f"'{line['label']}' is answered, but its check did not run"
    blocked = {capability for finding in findings for capability in finding["blocks"]}
    for capability, verdict in report["capabilities"].items():
        if verdict == "fail" and capability not in blocked:
            yield f"{capability} fails, but no finding says why"
    failing = ("error", "warning") if report.get("strict") else ("error",)
    if report["ok"] == any(finding["severity"] in failing for finding in findings):
        yield f"ok is {report['ok']}, against the findings"


def without_optional_checks(report):
    bare = {**report, "trials": [], "side_trials": [], "reruns": [], "gpu_states": []}
    bare.pop("conda", None)
    bare["attempts"] = [attempt for attempt in report.get("attempts", []) if attempt["variant"] == "plain" and attempt["route"] == "gl-sharing"]
    return bare


class Checker:
    def __init__(self, egldoctor):
        self.egldoctor = egldoctor
        schema = json.loads(subprocess.check_output([egldoctor, "schema"]))
        jsonschema.Draft202012Validator.check_schema(schema)
        self.validator = jsonschema.Draft202012Validator(schema)
        assert not self.validator.is_valid({"schema": 1})

    def diagnose(self, report):
        shown = subprocess.run([self.egldoctor, "show", "--json", "-"], input=json.dumps(report), capture_output=True, text=True, check=False)
        return json.loads(shown.stdout)

    def problems(self, report):
        found = [error.message[:200] for error in self.validator.iter_errors(report)]
        today = self.diagnose(report)
        found += broken_promises(today)
        bare = self.diagnose(without_optional_checks(today))
        found += (f"without its optional checks: {problem}" for problem in broken_promises(bare))
        # An index is tested by the probe itself, which draws on each device.
        if any(finding["fix"]["verified"] and finding["fix"]["env"] and finding["id"] != "egl-index-wrong" for finding in bare["findings"]):
            found.append("without its trials, a change is still verified")
        return found


def check(path):
    with open(path, encoding="utf-8") as file:
        return CHECKER.problems(json.load(file))


if __name__ == "__main__":
    CHECKER = Checker(sys.argv[1])
    paths = sys.argv[2:]
    with concurrent.futures.ProcessPoolExecutor(os.cpu_count()) as pool:
        bad = [(path, found) for path, found in zip(paths, pool.map(check, paths, chunksize=8)) if found]
    for path, found in bad:
        print(path, *found, sep="\n\t")
    print(f"{len(paths)} reports; {len(bad)} break a promise")
    sys.exit(bool(bad) or not paths)
