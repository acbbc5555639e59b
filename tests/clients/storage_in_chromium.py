"""The page loses nothing: its files, its stored games, and those of earlier versions."""

import json
import os
import subprocess
import unittest

from browser import DATA, BrowserTest, Tab, site
from playwright.sync_api import expect

CLUB = "".join(
    f'[White "Ann {n}"] [Black "Борис"] [Date "202{n}.01.02"] [GameType "20"]\n'
    f"1. 32-28 18-23 2. 37-32 {'2-0' if n % 2 else '1-1'}\n\n"
    for n in range(1, 10)
)
BLOCKED = """for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""


class Storage(BrowserTest):
    def choose_game(self, tab: Tab, number: int) -> None:
        tab.tab("File")
        tab.find(".file li", has_text=f"Ann {number}").click()
        expect(tab.find(".player").last).to_contain_text(f"Ann {number}")

    def with_local_storage(self, stored: dict[str, str]) -> Tab:
        origins = [{"name": name, "value": value} for name, value in stored.items()]
        origins.append({"name": "damengine engine", "value": "false"})
        state = {"cookies": [], "origins": [{"origin": site()[:-1], "localStorage": origins}]}
        return self.open(storage_state=state)

    def test_work_on_a_game_of_a_file_outlives_another_game_and_a_reload(self) -> None:
        tab = self.analyse()
        tab.open_file("club.pdn", CLUB.encode("windows-1251"))
        self.choose_game(tab, 7)
        tab.type_move("35-30")
        tab.review()
        self.choose_game(tab, 8)
        expect(tab.variations).to_have_count(0)
        self.choose_game(tab, 7)
        for _ in range(2):
            expect(tab.current).to_have_text("1. 35-30")
            expect(tab.find(".better")).to_contain_text("Blunder")
            expect(tab.find(".file li")).to_have_count(9)
            tab.reload()
        tab.page.fill("[type=search]", "борис 1-1 2024")
        expect(tab.find(".file li")).to_have_text(["4Ann 4 – Борис2024.01.021-1"])
        tab.click("Export")
        with tab.page.expect_download() as download:
            tab.click("Save the whole file, with your changes")
        whole = download.value.path().read_text(encoding="utf-8")
        self.assertEqual((whole.count("Борис"), whole.count("35-30 )")), (9, 1))

    def test_my_games_are_named_filtered_deleted_and_brought_back(self) -> None:
        tab = self.analyse()
        tab.type_move("32-28")
        tab.click("Edit the names and the date")
        tab.page.get_by_label("White", exact=True).fill("Zoë")
        tab.press("Enter")
        tab.open_file("club.pdn", CLUB)
        tab.click("My games")
        cards = tab.find(".cards li")
        expect(cards).to_contain_text(["Zoë – Black", "club.pdn9 games"])
        tab.click("Delete Zoë – Black")
        expect(cards).to_have_count(1)
        tab.click("Undo")
        tab.reload()
        tab.page.fill("[type=search]", "zoe")
        cards.get_by_text("Zoë").click()
        expect(tab.main_line).to_have_text(["32-28"])
        tab.page.go_back()
        cards.get_by_text("club.pdn").click()
        expect(tab.find(".file li")).to_have_count(9)

    def test_a_typo_in_a_variation_is_saved_as_the_program_rewrites_it(self) -> None:
        file = DATA / "page/typo-in-variation.pdn"
        tab = self.analyse()
        tab.open_file(file.name, file.read_bytes())
        expect(tab.find(".variation .error")).to_contain_text("33-22")
        tab.type_move("35-30")
        tab.click("Undo")
        tab.reload()
        expect(tab.comments).to_have_text(["key idea", "second"])
        tab.click("Export")
        with tab.page.expect_download() as download:
            tab.click("Save PDN")
        rewritten = subprocess.check_output([os.environ["DAMENGINE"], "pdn", "rewrite", file])
        self.assertEqual(download.value.path().read_bytes().split(), rewritten.split())

    def test_an_untagged_file_is_not_read_as_the_game_before_it(self) -> None:
        tab = self.analyse()
        for tagged in '[GameType "98"] 1. 32-28 *', '[GameType "25"] 1. c3-d4 *':
            tab.open_file("tagged.pdn", tagged)
            tab.open_file("untagged.pdn", "1. 32-28 19-23 *")
            expect(tab.messages).to_contain_text("read as International")
            self.assertRegex(tab.exported(), r'GameType "20".* 19-23')

    def test_two_tabs_do_not_overwrite_each_other(self) -> None:
        one = self.analyse()
        one.type_move("32-28")
        one.reload()
        other = self.open("#" + one.page.url.split("#")[1], one.page.context)
        one.type_move("18-23")
        one.reload()
        other.type_move("19-23")
        expect(other.messages).to_contain_text("Both versions are kept")
        for tab, move in (one, "18-23"), (other, "19-23"):
            tab.reload()
            expect(tab.main_line).to_have_text(["32-28", move])
        one.click("My games")
        expect(one.find(".cards li")).to_have_count(2)

    def test_with_storage_blocked_the_page_works_and_says_so(self) -> None:
        context = self.context()
        context.add_init_script(BLOCKED)
        tab = self.open(context=context)
        expect(tab.messages).to_contain_text("cannot keep anything")
        tab.type_move("32-28")
        expect(tab.main_line).to_have_count(2)
        tab.open_file("club.pdn", CLUB)
        self.choose_game(tab, 2)
        tab.click("My games")
        expect(tab.find(".cards li")).to_contain_text(["Player – damengine", "club.pdn"])

    def test_what_a_full_storage_has_refused_is_written_once_there_is_room(self) -> None:
        context = self.context()
        browser = context.new_cdp_session(context.new_page())
        browser.send("Storage.overrideQuotaForOrigin", {"origin": site()[:-1], "quotaSize": 1})
        tab = self.open("#variant=normal&fen=", context)
        tab.type_move("32-28")
        expect(tab.messages).to_contain_text("cannot keep anything")
        browser.send("Storage.overrideQuotaForOrigin", {"origin": site()[:-1]})
        tab.type_move("18-23")
        expect(tab.messages).to_have_count(0)
        tab.reload()
        expect(tab.main_line).to_have_text(["32-28", "18-23"])

    def test_every_variant_has_its_rules_and_comes_back_as_itself(self) -> None:
        tab = self.analyse()
        tab.click("New game")
        titles = tab.find(".choice.grid label").all_text_contents()
        for title in titles:
            tab.choose(title)
            self.assertRegex(tab.find("dialog .rules").inner_text(), r"\d\. \w.{20,}")
            tab.click("Only analyse")
            tab.type_move(tab.legal()[0])
            tab.press("n")
        tab.reload()
        for title in reversed(titles):
            expect(tab.find(".facts p").first).to_have_text(title)
            expect(tab.main_line).to_have_count(1)
            tab.page.go_back()

    def test_the_games_that_version_1_of_the_page_stored_come_along_whole(self) -> None:
        stored = json.loads((DATA / "formats/v1-page-storage.json").read_text(encoding="utf-8"))
        tab = self.with_local_storage(stored)
        tab.reload()
        expect(tab.current).to_have_text("2. 36-31")
        expect(tab.comments).to_have_text(["Before the game", "Calm", "Or", "Тоже"])
        expect(tab.find(".better")).to_contain_text("Blunder. Better (+0.01)")
        expect(tab.find(".better button")).to_have_count(6)
        expect(tab.find(".graph circle")).to_have_count(1)
        self.assertLess(tab.centre("46")[1], tab.centre("1")[1], "it was flipped")
        saved = tab.exported()
        for part in '"Ann \\"A\\""', "Борис", "32-28!", "[%clk 0:09:58]", "17-21?", "37-32??":
            self.assertIn(part, saved)
        # The old notes are still known as ours, so new ones replace them.
        tab.review()
        self.assertEqual(tab.exported().count("Blunder"), 1)
        tab.click("My games")
        expect(tab.find(".cards li")).to_have_count(2)
        tab.page.get_by_text("Russian (men-rows=2) · level 2").click()
        expect(tab.main_line).to_have_text(["b2-a3"])
        expect(tab.status).to_have_text("Your move")

    def test_a_game_of_version_2_comes_along_and_a_damaged_one_is_left_alone(self) -> None:
        evaluations = [{"score": score, "chances": [0.2, 0.2]} for score in ("+0.00", "+0.25")]
        game = {"pdn": '[GameType "20"] 1. 32-28 {Mine} (1. 33-28) *', "evaluations": evaluations}
        settings = {"path": ["32-28"], "mode": "analyse", "person": "White", "skill": "4"}
        key, damaged = "damengine game, version 2", '{"game": {"pdn": 7}}'
        stored = {key: json.dumps({"game": game, **settings}), f"{key}, earlier": damaged}
        tab = self.with_local_storage(stored)
        expect(tab.messages).to_contain_text("cannot be opened")
        expect(tab.find("[aria-current=step]")).to_have_text("32-28+0.25")
        self.assertIn("{Mine} ( 1. 33-28 )", tab.exported())
        self.assertIn(damaged, tab.page.evaluate("Object.values(localStorage)"))


if __name__ == "__main__":
    unittest.main()
