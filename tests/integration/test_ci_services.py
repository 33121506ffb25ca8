"""The GitHub action and the GitLab job. Their shell steps really run; the upload does not."""

import json
import os
import re
from pathlib import Path

from adoption import (
    CURED,
    FAULTY,
    QUICK_BUILD,
    AdoptionTest,
    borrow_dependencies,
    new_environment,
    read_yaml,
    start_repository,
)
from tools import execute, program

# How GitHub runs `shell: bash`.
GITHUB_BASH = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")


class ActionRun:
    """Runs a composite action as GitHub would, for the few features that ours uses."""

    def __init__(self, action_path, workspace, temporary, inputs):
        action = read_yaml(action_path / "action.yml")
        defaults = {name: spec["default"] for name, spec in action["inputs"].items()}
        self.values = {f"inputs.{name}": value for name, value in {**defaults, **inputs}.items()}
        self.workspace, self.temporary = workspace, temporary
        self.env = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": action_path,
            "GITHUB_WORKSPACE": workspace,
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": temporary,
            **QUICK_BUILD,
        }
        self.status, self.log, self.uploads = 0, "", []
        for step in action["runs"]["steps"]:
            if self.status == 0 and self.holds(step.get("if")):
                self.take(step)

    def expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.values[match[1]], text)

    def holds(self, condition):
        if condition is None:
            return True
        name, wanted = re.fullmatch(r"(\S+) == '(.*)'", condition).groups()
        return self.values[name] == wanted

    def take(self, step):
        if "uses" in step:
            self.uploads.append(
                json.loads(Path(self.expand(step["with"]["sarif_file"])).read_bytes())
            )
            return
        outputs = self.temporary / "outputs"
        outputs.write_text("")
        own = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        done = execute(
            *GITHUB_BASH,
            step["run"],
            cwd=self.workspace / self.expand(step.get("working-directory", ".")),
            env={**self.env, **own, "GITHUB_OUTPUT": outputs},
            status=None,
        )
        self.status, self.log = done.returncode, self.log + done.stdout + done.stderr
        for line in outputs.read_text().splitlines():
            name, value = line.split("=", 1)
            self.values[f"steps.{step['id']}.outputs.{name}"] = value

    def uploaded_paths(self):
        [sarif] = self.uploads
        places = [result["locations"][0] for result in sarif["runs"][0]["results"]]
        return [place["physicalLocation"]["artifactLocation"]["uri"] for place in places]


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


class Action(AdoptionTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        borrow_dependencies(cls.checkout)

    def run_action(self, files, status, inputs=None):
        workspace = self.project(files).root
        start_repository(workspace)
        run = ActionRun(self.checkout, workspace, self.project().root, inputs or {})
        self.assertEqual(run.status, status, run.log)
        return run

    def test_findings_are_annotated_and_uploaded_and_then_fail_the_job(self):
        run = self.run_action(FAULTY, status=1)
        self.assertEqual(run.uploaded_paths(), ["factory.py"])
        self.assertRegex(run.log, r"(?m)^::warning .*file=factory\.py,line=6,")

    def test_a_clean_run_is_uploaded_too_so_that_old_alerts_close(self):
        self.assertEqual(self.run_action(CURED, status=0).uploaded_paths(), [])

    def test_paths_start_at_the_repository_when_run_in_a_subfolder(self):
        run = self.run_action(under("ml", FAULTY), status=1, inputs={"working-directory": "ml"})
        self.assertEqual(run.uploaded_paths(), ["ml/factory.py"])
        self.assertIn("file=ml/factory.py,", run.log)

    def test_paths_and_options_are_passed_on(self):
        files = {**under("my models", FAULTY), **under("more", FAULTY), **under("other", FAULTY)}
        inputs = {"paths": "my models\nmore\n", "args": "--fail-on\n  error"}
        run = self.run_action(files, status=0, inputs=inputs)
        self.assertCountEqual(run.uploaded_paths(), ["more/factory.py", "my%20models/factory.py"])

    def test_the_upload_can_be_turned_off(self):
        self.assertEqual(self.run_action(FAULTY, 1, {"upload-sarif": "false"}).uploads, [])

    def test_a_run_that_could_not_be_done_uploads_nothing(self):
        run = self.run_action(FAULTY, status=2, inputs={"args": "--no-such-flag"})
        self.assertEqual(run.uploads, [])
        self.assertIn("--no-such-flag", run.log)


class Workflows(AdoptionTest):
    def actionlint(self, *files, status=0):
        flag = f"-shellcheck={program('shellcheck')}"
        return execute(program("actionlint"), flag, *files, cwd=self.checkout, status=status).stdout

    def test_the_workflows_pass_actionlint(self):
        self.assertEqual(self.actionlint() + self.actionlint("examples/ci/github.yml"), "")

    def test_the_action_passes_actionlint_through_a_workflow_that_uses_it(self):
        example = (self.checkout / "examples/ci/github.yml").read_text()
        local = example.replace("OWNER/pickleproof@REVISION", "./") + "        with:\n"
        workflow = self.checkout / "local.yml"
        workflow.write_text(local + "          paths: src\n")
        self.assertEqual(self.actionlint(workflow), "")
        workflow.write_text(local + "          pathz: src\n")
        self.assertIn('input "pathz" is not defined', self.actionlint(workflow, status=1))

    def test_the_actions_scripts_pass_shellcheck_and_hold_no_expression(self):
        steps = read_yaml(self.checkout / "action.yml")["runs"]["steps"]
        scripts = {f"{i}.sh": step["run"] for i, step in enumerate(steps) if "run" in step}
        self.assertNotIn("${{", "".join(scripts.values()))
        execute(program("shellcheck"), "--shell=bash", *scripts, cwd=self.project(scripts).root)


class GitLabJob(AdoptionTest):
    def test_it_installs_from_git_and_leaves_a_report_when_it_fails(self):
        job = read_yaml(self.checkout / "examples/ci/gitlab.yml")["pickleproof"]
        scripts = new_environment(self.scratch / "venv")
        # pip cannot read a space in a git address.
        source = self.checkout.rename(self.scratch / "checkout")
        project = self.project(FAULTY)
        start_repository(project.root)
        env = {
            "PATH": f"{scripts}:{os.environ['PATH']}",
            "PICKLEPROOF_SOURCE": f"git+{source.as_uri()}",
            "CI_PROJECT_DIR": project.root,
            **QUICK_BUILD,
        }
        done = execute("sh", "-ec", "\n".join(job["script"]), cwd=project.root, env=env, status=1)
        self.assertIn("Detector.config", done.stdout, done.stderr)
        [entry] = json.loads(project.read(job["artifacts"]["reports"]["codequality"]))
        self.assertEqual(entry["check_name"], "stored-module")
        self.assertEqual(entry["location"]["path"], "factory.py")
        self.assert_works(scripts / "pickleproof")
