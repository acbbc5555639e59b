"""The worker `damengine.js`, as another site uses it."""

import os
import re
import subprocess
import unittest

from browser import BrowserTest, Site, site
from playwright.sync_api import Page

# Each step sends some lines to one worker, and waits for an answer that starts with its second
# text. Returns every answer.
TALK = """async (steps) => {
  const [worker, answers] = [new Worker("damengine.js"), []];
  for (const [lines, closing] of steps) {
    worker.postMessage(lines);
    await new Promise((resolve) => {
      worker.onmessage = ({ data }) => answers.push(data) && data.startsWith(closing) && resolve();
    });
  }
  worker.terminate();
  return answers;
}"""
WITHOUT_BLOB = "default-src 'self'; script-src 'self' 'unsafe-eval'"


def untimed(lines: list[str]) -> list[str]:
    return [re.sub(r"time=\S+ nps=\S+", "", line) for line in lines]


class Worker(BrowserTest):
    def site_with(self, policy: str) -> Page:
        self.addCleanup(setattr, Site, "policy", "")
        Site.policy = policy
        page = self.watched(self.context(), lambda url: site() in url)
        page.goto(site() + "empty")
        return page

    def test_it_searches_as_the_program_does_under_any_policy(self) -> None:
        for policy, variant in ("", "normal"), (WITHOUT_BLOB, "russian"):
            lines = f"set-param name=variant value={variant}\ninit\nlevel nodes=600000\ngo think"
            native = subprocess.check_output([os.environ["DAMENGINE"]], input=lines, text=True)
            answers = self.site_with(policy).evaluate(TALK, [[lines, "done"]])
            self.assertEqual(untimed(answers), untimed(native.splitlines()))

    def test_a_search_is_interrupted_and_the_engine_goes_on_as_it_was_set_up(self) -> None:
        setup = 'set-param name=variant value=english\npos moves="11-15"\nlevel depth=99'
        steps = [
            [f"{setup}\ngo analyze", "info depth=6"],
            ["ping\nstop", "done"],
            ["go analyze\nstop", "done"],
            ["level move-time=0.2\ngo ponder", "info"],
            ["ponder-hit", "done"],
            ["level depth=2\ngo think\nstatus", "status"],
        ]
        for policy in "", WITHOUT_BLOB:
            answers = self.site_with(policy).evaluate(TALK, steps)
            others = [line for line in answers if not line.startswith("info")]
            self.assertEqual(
                [line.split()[0] for line in others], ["pong", *4 * ["done"], "status"]
            )
            for done in others[1:5]:
                self.assertRegex(done, r"^done move=2[1-4]-")
            self.assertRegex(answers[-3], "^info depth=2 ")
            self.assertIn('fen="W:W21,', answers[-1])


if __name__ == "__main__":
    unittest.main()
