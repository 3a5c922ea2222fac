"""The life of the package under systemd, in order: each check goes on from the one before."""
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from guest import (Trace, as_user, ask, fourfold, hang, journal, run, show, threads,
                   wait_for_restart, wait_until)

RIG = Path("/etc/fourfold/rig.ini")
STATE = Path("/var/lib/fourfold")
TABLES = Path("/var/cache/fourfold")
ENABLE_LINE, STEP_LINES, STEPS_PER_TURN = 17, {"R": 5, "L": 12, "F": 16, "B": 20}, 32
CHIPS = run("/w/simulate-chips").split()


def start_twin_on_pins():
    watcher = subprocess.Popen(["/w/watch_gpio", "/w/gpio.ini", "R U2 Fw' D", *CHIPS],
                               stdout=subprocess.PIPE, text=True)
    assert watcher.stdout.readline() == "watching\n"
    return watcher


def history(*options):
    return ask("history", *options)


def installing_builds_the_tables_and_starts_the_twin():
    # All of them would take many minutes here, so only the smallest is missing.
    shutil.copytree("/w/tables", TABLES)
    missing = min(TABLES.iterdir(), key=lambda table: table.stat().st_size)
    missing.unlink()
    run("dpkg", "--install", "/w/first.deb")
    run("systemd-sysusers", "--inline", "u member -", "u outsider -", "m member fourfold")
    assert missing.owner() == "fourfold"
    assert show("Result", "fourfold-tables.service") == "success"
    assert (0 < int(show("ExecMainExitTimestampMonotonic", "fourfold-tables.service"))
            < int(show("ExecMainStartTimestampMonotonic")))
    assert (show("ActiveState"), show("UnitFileState")) == ("active", "enabled")
    assert "twin" in show("StatusText")


def the_socket_starts_it_for_its_group_only():
    run("systemctl", "stop", "fourfold.service")
    assert show("Result") == "success"
    assert "Permission denied" in fourfold("status", user="outsider", fails=True)
    assert show("ActiveState") == "inactive"
    assert ask("status")["simulated"]
    assert show("ActiveState") == "active"


def an_attempt_is_in_the_history_and_the_journal():
    assert ask("attempt", "--now")["solved"]
    assert history()["solved"] == 1
    assert len(journal("_SYSTEMD_UNIT=fourfold.service", "FOURFOLD_EVENT=attempt")) == 1
    run(*as_user("outsider"), "cat", STATE / "history.db", fails=True)


def a_bad_reload_keeps_the_configuration():
    pid = show("MainPID")
    good = RIG.read_text()
    RIG.write_text(good.replace("name = quad", "name = other\nmisspelt = 1"))
    run("systemctl", "reload", "fourfold.service", fails=True)
    assert ask("status")["rig"] == "quad"
    RIG.write_text(good.replace("name = quad", "name = other"))
    run("systemctl", "reload", "fourfold.service")
    assert ask("status")["rig"] == "other"
    assert show("MainPID") == pid


def an_upgrade_keeps_the_configuration_the_state_and_the_history():
    pid = show("MainPID")
    (STATE / "calibration").write_text("kept")
    before = RIG.read_text(), history()
    run("dpkg", "--install", "/w/later.deb")
    assert show("MainPID") not in ("0", pid)
    assert ask("status")["rig"] == "other"
    assert (RIG.read_text(), history()) == before
    assert (STATE / "calibration").read_text() == "kept"


def the_watchdog_ends_a_hang():
    assert show("NRestarts") == "0"
    pid = show("MainPID")
    control, = (thread for thread, name in threads(pid).items() if name == "control")
    hang(control)
    wait_for_restart(pid)
    assert journal("UNIT=fourfold.service", "UNIT_RESULT=watchdog")
    assert journal("FOURFOLD_EVENT=hang")


def the_sandbox_admits_cameras_and_ports_and_no_other_device():
    run("modprobe", "vimc")
    run("mknod", "-m", "666", "/dev/other", "c", "7", "0")
    wait_until(Path("/dev/ttyUSB0").exists, "a serial port")
    run("udevadm", "settle")
    run(*as_user("fourfold"), "sh", "-c", ": </dev/other")
    unit = Path("/usr/lib/systemd/system/fourfold.service").read_text()
    sandbox = [line for line in unit.split("[Service]")[1].split("[Install]")[0].splitlines()
               if not line.startswith(("Type", "Exec", "Watchdog", "Restart"))]
    Path("/run/systemd/system/probe.service").write_text("\n".join([
        "[Service]", "Type=oneshot", *sandbox,
        "ExecStart=sh -ec 'for each in ttyUSB0 udmabuf dma_heap/system; do : 3<>/dev/$$each; done'",
        "ExecStart=sh -c '! head -c 0 /dev/other'",
        "ExecStart=sh -c 'cam -c 1 --capture=1 -s pixelformat=BGR888 | grep bytesused'", ""]))
    run("systemctl", "start", "probe.service")


def it_draws_on_a_framebuffer():
    run("modprobe", "vfb", "vfb_enable=1", "mode_option=320x240-16")
    run("udevadm", "settle")
    screen, = (node.parent for node in Path("/sys/class/graphics").glob("fb[0-9]*/name")
               if "Virtual" in node.read_text())
    for console in Path("/sys/class/vtconsole").iterdir():
        if "frame buffer" in (console / "name").read_text():
            (console / "bind").write_text("0")
    memory = Path("/dev") / screen.name
    size = 240 * int((screen / "stride").read_text())
    with memory.open("r+b") as pixels:
        pixels.write(bytes(size))
    RIG.write_text(RIG.read_text() + "\n[display]\ndevice = virtual\n")
    run("systemctl", "reload", "fourfold.service")
    wait_until(lambda: b"\xff\xff" in memory.read_bytes()[:size], "white text on the screen")


def it_solves_through_gpio_on_real_time_threads():
    watcher = start_twin_on_pins()
    shutil.copy("/w/gpio.ini", RIG)
    run("systemctl", "reload", "fourfold.service")
    assert not ask("status")["simulated"]
    pid = show("MainPID")
    assert {os.sched_getparam(thread).sched_priority for thread in threads(pid)
            if os.sched_getscheduler(thread) & ~os.SCHED_RESET_ON_FORK == os.SCHED_FIFO} == {40, 50}
    assert int(Path(f"/proc/{pid}/status").read_text().split("VmLck:")[1].split()[0]) > 0
    fourfold("home", "--empty", "--by-hand")
    fourfold("home")
    assert ask("attempt", "--now")["solved"]
    watcher.send_signal(signal.SIGUSR1)
    time.sleep(1)
    assert "the stop input is open" in fourfold("home", fails=True)
    watcher.terminate()
    servos, cube = (json.loads(watcher.stdout.readline()) for _ in range(2))
    assert servos["read_back_right"] > 0 and servos["read_back_wrong"] == 0, servos
    assert servos["prescale"] == 121, servos
    assert cube["solved"] and not cube["fault"], cube


def a_kill_in_mid_turn_disables_the_motors_and_then_nothing_moves():
    watcher = start_twin_on_pins()
    trace = Trace(int(CHIPS[0]))
    fourfold("home", "--empty", "--by-hand")
    pid = show("MainPID")
    jog = subprocess.Popen([*as_user("member"), "fourfold", "jog", "--arm=F", "--quarters=4",
                            "--speed=5"])
    wait_until(lambda: trace.times([STEP_LINES["F"]], 1) or jog.poll() is not None, "a step")
    os.kill(int(pid), signal.SIGKILL)
    assert jog.wait() == 1
    wait_for_restart(pid)
    steps = trace.times([STEP_LINES["F"]], 1)
    assert 0 < len(steps) < STEPS_PER_TURN, steps
    # gpio-sim resets a line that is let go, and the new process sets it too. A Pi needs a write
    # between the two, and only the trace shows one.
    restarted = int(show("ExecMainStartTimestampMonotonic")) / 1e6
    enabled = max(trace.times([ENABLE_LINE], 0))
    disabled = min(at for at in trace.times([ENABLE_LINE], 1) if at > enabled)
    assert steps[-1] < disabled < restarted, (steps[-1], disabled, restarted)
    assert "home" in fourfold("attempt", "--now", fails=True)
    time.sleep(3)
    assert max(trace.times(STEP_LINES.values(), 1) + trace.times([ENABLE_LINE], 0)
               + trace.servo_times()) < disabled
    watcher.kill()


def the_history_outlasts_the_service_and_the_package():
    before = history()
    run("systemctl", "stop", "fourfold.socket", "fourfold.service")
    assert history("--file", STATE / "history.db") == before
    run("systemctl", "start", "fourfold.socket")
    run("dpkg", "--purge", "fourfold")
    assert not (RIG.exists() or TABLES.exists() or Path("/run/fourfold.sock").exists())
    assert (STATE / "history.db").exists()


for check in (installing_builds_the_tables_and_starts_the_twin,
              the_socket_starts_it_for_its_group_only,
              an_attempt_is_in_the_history_and_the_journal,
              a_bad_reload_keeps_the_configuration,
              an_upgrade_keeps_the_configuration_the_state_and_the_history,
              the_watchdog_ends_a_hang,
              the_sandbox_admits_cameras_and_ports_and_no_other_device,
              it_draws_on_a_framebuffer,
              it_solves_through_gpio_on_real_time_threads,
              a_kill_in_mid_turn_disables_the_motors_and_then_nothing_moves,
              the_history_outlasts_the_service_and_the_package):
    started = time.monotonic()
    try:
        check()
    except Exception:
        print(run("journalctl", "--lines=40", "--output=short-monotonic"))
        raise
    print(f"service: {check.__name__.replace('_', ' ')}: ok, {time.monotonic() - started:.0f} s")
Path("/w/passed").touch()
