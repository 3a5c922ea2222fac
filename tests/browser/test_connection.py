"""Tests of what every screen of the console has: Stop, the connection and the token."""
import signal

from selenium.webdriver import ActionChains, Keys

from browser import BrowserTest


class Stop(BrowserTest):
    def test_the_button_and_escape_stop_it_in_mid_move_on_every_screen(self):
        self.open_console()
        client = self.client()
        client.call("subscribe", motion=True)
        for index, screen in enumerate(("run", "jog", "calibrate", "history", "simulator")):
            self.go_to(screen)
            client.send("jog", moves="(R U F)9", speed=100)
            while not client.until(event="motion")["ms"]:
                pass
            if index % 2:
                self.click("#stop")
            else:
                ActionChains(self.browser).send_keys(Keys.ESCAPE).perform()
            self.assertIn("stopped: a client", client.reply("jog")["error"]["message"])
            self.wait_for("#homing", "needs homing")
            self.click("#home-again")
            client.until(event="end")

    def test_the_button_works_when_the_browser_has_no_connection_left(self):
        self.open_console(screen="jog")
        client = self.client()
        client.send("jog", moves="(R U F)50", speed=5)
        self.wait_for("#status", "busy with jog")
        # Streams, as other tabs have them. What the page sends next waits in the browser.
        self.browser.execute_async_script("""
            window.others = new AbortController();
            window.streams = [];
            for (let i = 0; i < 8; i++)
                fetch(`api/events?${i}`, {signal: others.signal}).then((stream) => {
                    if (streams.push(stream) === 5) arguments[0]();
                }, () => {});""")
        self.browser.execute_async_script("""
            const {callWithoutSession} = await import("./connection.js");
            const {runCommand} = await import("./robot.js");
            window.waiting = callWithoutSession("status").then(() => (window.wasAnswered = true));
            window.homing = runCommand("home").catch((failure) => failure.message);
            arguments[0]();""")
        self.click("#stop")
        self.assertIn("stopped: a client", client.reply("jog")["error"]["message"])
        self.assertIsNone(self.browser.execute_script("return window.wasAnswered"))
        self.browser.execute_script("others.abort(); return waiting")
        self.assertRegex(self.browser.execute_script("return homing"), "^stopped$|connection")
        self.assertEqual(self.at_rest()["state"], "stopped")


class Connection(BrowserTest):
    def test_a_lost_connection_is_shown_and_comes_back(self):
        self.open_console()
        address = self.url.split("/")[2]
        self.end_service(self.service, self.log)
        self.wait_for("#lost", "The connection is lost")
        self.assertEqual(self.find("#attempt").get_attribute("aria-disabled"), "true")
        self.look_at("lost")
        self.click("#stop")
        self.wait_for("#message", "did not reach the robot")
        self.rig.write_text(self.rig.read_text().replace("name = quad", "name = <i>new</i>"))
        self.start_service(FOURFOLD_CONSOLE=address)
        self.wait_for("#status", "<i>new</i>")
        self.assertFalse(self.find("#lost").is_displayed())

    def test_a_silent_service_counts_as_lost(self):
        self.open_console()
        self.service.send_signal(signal.SIGSTOP)
        try:
            self.wait_for("#lost")
        finally:
            self.service.send_signal(signal.SIGCONT)
        self.wait_for("#status", "ready")

    def test_a_token_comes_from_the_address_or_is_asked_for(self):
        self.rig = self.quick_rig("[console]\ntoken = always\n")
        self.open_console()
        token = self.url.split("#token=")[1]
        self.assertNotIn(token, self.browser.current_url)
        for text in (token, f" {self.url}"):
            self.browser.execute_script("localStorage.clear()")
            self.browser.refresh()
            self.wait_for("#token-form")
            self.assertEqual(self.find("#token-outcome").text, "")
            self.type("#token", f"{token[1:]}\n")
            self.wait_for("#token-outcome", "not this console's token")
            self.type("#token", f"{text}\n")
            self.wait_for("#status", "ready")
        self.browser.get(self.url[:-1])
        self.browser.refresh()
        self.wait_for("#token-outcome", "not this console's token")
        self.look_at("token")
        self.browser.get(self.url)
        self.wait_for("#status", "ready")
