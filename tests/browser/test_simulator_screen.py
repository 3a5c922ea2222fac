"""Tests of the console's Simulator screen, and of the cubes that are typed or photographed."""
from selenium.webdriver import ActionChains, Keys

from browser import PHONE, ROOT, BrowserTest
from program import SOLVED
from test_scan import SCRAMBLED, picture_of

SOLVED_3 = "".join(face * 9 for face in "URFDLB")


def changed(state, place, symbols, dropped=1):
    return state[:place] + symbols + state[place + dropped:]


# Its edge at U8 and F2 is flipped.
FLIPPED = changed(changed(SCRAMBLED, 7, SCRAMBLED[19]), 19, SCRAMBLED[7])


class CubeTest(BrowserTest):
    def photos_of(self, state, names="URFDLB"):
        folder = self.folder()
        paths = [folder / f"{name}.png" for name in names]
        area = len(state) // 6
        for index, path in enumerate(paths):
            path.write_bytes(picture_of(state[area * index:area * (index + 1)]))
        return paths

    def give(self, slot, *paths):
        self.find(f"{slot} input").send_keys("\n".join(map(str, paths)))

    def paint(self, net, place, colour):
        self.find(f"{net} [aria-label^='{place}:']").send_keys(colour)

    def marked(self, net):
        return [each.get_attribute("data-place") for each in self.all(f"{net} .faulty")]


class Simulator(CubeTest):
    def open_simulator(self, *words, linked=False):
        self.open_console(*words, screen="simulator", linked=linked)
        self.wait_for_state(SOLVED)

    def shown(self):
        return self.find("#state").get_property("value")

    def wait_for_state(self, state):
        self.until(lambda: self.shown() == state, state)

    def after(self, puzzle, moves):
        return self.client().call("show", puzzle=puzzle, scramble=moves)["result"]["state"]

    def drag(self, start, by):
        canvas = self.find("#simulator-view")
        side = min(canvas.size.values()) / 100
        self.picture_of("#simulator-view")
        ActionChains(self.browser, duration=0).move_to_element_with_offset(
            canvas, *(round(side * share) for share in start)).click_and_hold().move_by_offset(
            *by).release().perform()

    def listed_moves(self):
        return self.browser.execute_script(
            "return [...document.querySelectorAll('#phases button')].map((b) => b.textContent)")

    def test_every_puzzle_is_turned_by_mouse_and_by_notation_solved_and_scrambled(self):
        self.open_simulator()
        for puzzle, name in (("4x4x4",) * 2, ("3x3x3",) * 2, ("2x2x2",) * 2, ("domino", "Domino")):
            self.choose("#puzzle", name)
            self.wait_for_state(self.after(puzzle, ""))
            self.drag((8, 12), (0, -40))
            self.wait_for_state(self.after(puzzle, "R"))
            moves = "U F U" if puzzle == "domino" else "U F2 U"
            self.type("#simulator-moves", f"{moves}\n")
            self.wait_for_state(self.after(puzzle, f"R {moves}"))
            self.click("#solve")
            self.wait_for("#solution-title", "4 moves")
            self.click("#play")
            self.wait_for("#next-place", "Solved")
            self.assertTrue(self.client().call("show", state=self.shown())["result"]["solved"])
            self.click("#scramble")
            scramble = self.wait_for("#scramble-moves").text
            self.assertEqual(self.after(puzzle, scramble), self.shown())
            self.wait_for_none("#solution-player")
        before = self.picture_of("#simulator-view")
        self.find("#simulator-view").send_keys(Keys.ARROW_LEFT)
        self.assertNotEqual(self.picture_of("#simulator-view"), before)

    def test_both_domino_tutors_give_each_steps_purpose(self):
        self.open_simulator()
        state = self.after("domino", "R U F U2 L D' B")
        for method, name in ((1, "corners first"), (2, "layer by layer")):
            lesson = self.answer("domino", "tutor", state, f"--method={method}")
            self.type("#state", f"{state}\n")
            self.wait_for("#tutor")
            self.choose("#tutor", f"Tutor: {name}")
            self.click("#solve")
            title = self.wait_for("#solution-title", name)
            self.assertIn(f"{lesson['length']} moves", title.text)
            self.assertEqual(self.listed_moves(), lesson["solution"].split())
            self.wait_for("#next-place", lesson["phases"][0]["steps"][0]["purpose"])
            self.browser.execute_script("arguments[0].click()", self.all("#phases button")[-1])
            self.wait_for_state(lesson["phases"][-1]["state"])
        self.click("#step-back")
        self.look_at("domino")

    def test_a_solution_outlasts_a_reload_a_cut_and_a_stray_drag_and_fits_a_phone(self):
        self.open_simulator(linked=True)
        scramble = "Rw U2 F' Lw D B2 Uw' R Fw L2 Dw"
        state = self.after("4x4x4", scramble)
        self.type("#simulator-moves", f"{scramble}\n")
        self.wait_for_state(state)
        self.click("#solve")
        self.wait_for("#solution-title", "Tsai")
        moves = self.listed_moves()
        phases = self.client().call("explain", state=state, moves=" ".join(moves))["result"][
            "phases"]
        self.assertEqual([len(item.find_elements("css selector", "button"))
                          for item in self.all("#phases li")], [each["length"] for each in phases])
        self.click("#step-on")
        self.click("#step-back")
        self.wait_for_state(state)
        first = next(each for each in phases if each["length"])
        self.click("#next-phase")
        self.wait_for_state(first["state"])
        place = f"Move {first['length'] + 1} of {len(moves)}"

        with self.second_tab("simulator"):
            self.wait_for_state(SOLVED)
        self.reload()
        self.wait_for("#next-place", place)
        self.assertEqual((self.shown(), self.listed_moves()), (first["state"], moves))

        self.drag((8, 12), (0, -40))
        self.wait_for("#next-place", "has left the solution")
        self.click("#rejoin")
        self.wait_for_state(first["state"])
        self.click("#reset")
        self.wait_for_state(SOLVED)
        self.click("#undo")
        self.wait_for("#next-place", place)
        self.look_at("simulator")

        self.resize(PHONE)
        self.browser.execute_script("scrollTo(0, 0)")
        for selector in ("#simulator-view", "#next-move", "#step-on"):
            self.assertTrue(self.is_in_sight(self.find(selector)), selector)
        self.assertEqual(self.find("#next-move").text, moves[first["length"]])
        with self.link_cut():
            self.click("#step-back")
        self.wait_for("#next-place", f"Move {first['length']} of")

    def test_lower_case_moves_and_another_order_of_faces_are_asked_about_with_buttons(self):
        self.open_simulator()
        self.type("#simulator-moves", "r U\n")
        self.wait_for("#message button", "Wide turns")
        self.assertNotIn("lowercase", self.find("#message").text)
        self.click("#message button", "Inner slices")
        self.wait_for_state(self.after("4x4x4", "2R U"))

        faces = {face: SCRAMBLED[9 * index:9 * index + 9] for index, face in enumerate("URFDLB")}
        self.type("#state", "".join(faces[face] for face in "ULFRBD") + "\n")
        self.click("#message button", "Read it as ULFRBD")
        self.wait_for_state(SCRAMBLED)

    def test_a_typed_state_with_one_mistake_is_marked_and_mended_on_the_net(self):
        self.open_simulator()
        self.type("#state", changed(SOLVED, 52, "L") + "\n")
        self.wait_for("#paint-net", "yellow has 15, orange has 17")
        self.assertLessEqual({"D5", "L15"}, set(self.marked("#paint-net")))
        self.click("#solve")
        self.wait_for("#message", "mend it on the net")
        self.look_at("impossible")
        self.click("[aria-label='Paint yellow']")
        self.click("[aria-label='D5: orange, at fault']")
        self.wait_for_state(SOLVED)
        self.assertEqual(self.marked("#paint-net"), [])

        self.type("#state", changed(SOLVED_3, 10, "x") + "\n")
        self.wait_for("#paint-net", "None of the six colours was given for R2")
        self.paint("#paint-net", "R2", "r")
        self.wait_for_state(SOLVED_3)

        self.type("#state", changed(SCRAMBLED, 20, "") + "\n")
        self.wait_for("#paint-net", "one seems to be missing")
        self.click("#paint-net button", "These colours are right")
        self.wait_for("#simulator-note", "Drag a sticker")
        self.assertEqual(self.shown(), SCRAMBLED)

    def test_refused_photos_stay_a_guess_until_the_user_confirms_it(self):
        self.open_simulator()
        self.give("#photos-U", *self.photos_of(FLIPPED))
        self.wait_for("#paint-net", "The photos were refused")
        self.reload()
        self.find("#state").send_keys("\n")
        for control in ("#solve", "#send"):
            self.click(control)
            self.wait_for("#message", "on the net first")
        self.wait_for("#simulator-note", "This cube is")
        self.wait_for_none("#solution-player")
        self.look_at("guess")
        self.click("#paint-net button", "These colours are right")
        self.click("#solve")
        self.wait_for("#solution-title", "moves")

    def test_photos_choose_the_size_may_have_any_names_and_are_never_mixed(self):
        self.open_simulator()
        self.give("#photos-U", ROOT / "README.md")
        self.wait_for("#message", "README.md: this is not a picture")
        paths = self.photos_of(SCRAMBLED)
        self.give("#photos-U", *paths[:5])
        self.wait_for("#photos", "5 of 6")
        self.reload()
        self.wait_for("#photos", "5 of 6")
        self.click("#reset")
        self.wait_for_none("#photos .read")
        self.give("#photos-U", *paths)
        self.wait_for_state(SCRAMBLED)
        self.assertEqual(self.find("#puzzle").get_property("value"), "3x3x3")
        self.give("#photos-R", paths[1])
        self.wait_for("#photos", "1 of 6")
        self.give("#photos-U", *self.photos_of(self.after("2x2x2", "R")))
        self.wait_for("#photos", "Otherwise they show another cube")

        state = self.after("4x4x4", "Rw U2 F' Lw D B2 Uw' R Fw L2 Dw B Rw' F U' Bw2 L D' Fw R2")
        self.give("#photos-F", *self.photos_of(state, [f"IMG_040{n}" for n in (3, 1, 6, 2, 5, 4)]))
        self.until(lambda: len(self.shown()) == 96)
        self.assertEqual(self.client().call("solve", state=self.shown(), target=state, time=0)[
            "result"]["length"], 0)

    def test_the_robot_makes_a_pattern_of_another_size(self):
        self.open_simulator("--clock=virtual", "--seed=1")
        self.choose("#puzzle", "2x2x2")
        self.click("#patterns[data-puzzle='2x2x2'] button", "Cube in cube")
        pattern = self.after("2x2x2", self.wait_for("#scramble-moves").text)
        self.wait_for_state(pattern)
        listener = self.client()
        listener.call("subscribe")
        self.click("#send")
        end = listener.until(event="end")["result"]["end_state"]
        self.assertEqual(listener.call("solve", state=end, target=pattern)["result"]["length"], 0)
        self.assertFalse(listener.call("show", state=end)["result"]["solved"])
        self.wait_for("#outcome", "target")

    def test_letters_and_the_theme_can_be_chosen_and_are_kept(self):
        def looks():
            return (self.picture_of("#simulator-view"),
                    self.find("body").value_of_css_property("background-color"))

        self.open_simulator()
        before = looks()
        self.click("#letters")
        self.choose("#theme", "dark")
        after = looks()
        self.assertTrue(after[0] != before[0] and after[1] != before[1])
        self.reload()
        self.wait_for_state(SOLVED)
        self.assertEqual(looks(), after)


class GivenCube(CubeTest):
    def test_the_robot_is_told_no_guess_and_no_impossible_cube(self):
        self.open_console("--clock=virtual", "--seed=1")
        self.click("#given summary")
        self.give("#given-photos-U", *self.photos_of(FLIPPED))
        self.wait_for("#given-net", "The photos were refused")
        self.reload()
        self.click("#attempt")
        self.wait_for("#message", "on the net first")

        state = "UFUFRRRRFDFDDBDBLLLLUBUB"
        self.type("#given-text", changed(state, 0, "D"))
        self.click("#attempt")
        self.wait_for("#given-net", "white has 3, yellow has 5")
        self.assertIn("U1", self.marked("#given-net"))
        self.assertIsNone(self.client().call("snapshot")["result"]["ended"])
        self.look_at("given")
        self.paint("#given-net", "U1", "w")
        self.wait_for_none("#given-net .reason")
        self.click("#attempt")
        self.click("#prompt button", "Start")
        self.wait_for("#outcome", "Unconfirmed · 1 move")

    def test_load_a_cube_takes_the_chosen_size(self):
        self.open_console("--clock=virtual", "--seed=1")
        self.choose("#run-puzzle", "3x3x3")
        self.click("#load")
        self.wait_for("#status", "3x3x3")
