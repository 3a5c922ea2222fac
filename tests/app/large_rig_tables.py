"""Cost tables of their real size, as users meet them. `make test-large` runs this file."""
import json
import os
import unittest
from pathlib import Path
from statistics import mean

from program import ROOT
from service import ServiceTest


class RigTables(ServiceTest):
    def setUp(self):
        super().setUp()
        self.tables = self.folder()
        for table in Path(os.environ["FOURFOLD_TABLES"]).resolve().glob("*.table"):
            if not table.name.startswith(("large-", "costs-")):
                (self.tables / table.name).symlink_to(table)
        self.environment["FOURFOLD_TABLES"] = str(self.tables)

    def move_ms(self, rig):
        """The virtual clock gives the search a budget of nodes, so the times repeat."""
        runs = [self.answer("run", "--twin", "--clock=virtual", "--time=30", f"--rig={rig}",
                            f"--seed={seed}") for seed in range(1, 6)]
        self.assertTrue(all(run["solved"] for run in runs))
        return mean(run["ms"]["move"] for run in runs)

    def test_a_rig_with_the_same_costs_finds_them_and_is_solved_quicker(self):
        text = (ROOT / "rigs/direct.ini").read_text().replace("name = direct", "name = slower")
        for key, ms in (("quarter_ms", 40), ("half_ms", 60), ("settle_ms", 5)):
            text = text.replace(f"{key} = {ms}", f"{key} = {2 * ms}")
        self.rig = self.file(text.encode(), "slower.ini")
        without_ms = self.move_ms(self.rig)
        self.assertEqual(list(self.tables.glob("costs-*")), [])

        self.assertEqual(self.answer("tables", "build", "--rig=direct")["built"], 1)
        self.assertEqual(self.answer("tables", "build", f"--rig={self.rig}")["built"], 0)
        (table,) = self.tables.glob("costs-*")
        self.assertLess(self.move_ms(self.rig), 0.96 * without_ms)

        # The service reads them for a solve, and keeps them: it would mend a file that it read.
        self.start_service()
        client = self.client()
        for _ in range(2):
            result = client.call("solve", scramble="R L' U2", rig="direct", time=0)["result"]
            self.assertIn("plan", result, json.dumps(result))
            self.assertGreater(self.resident_bytes(), 187e6)
            table.write_bytes(b"")
        self.assertEqual(table.stat().st_size, 0)

    def test_the_large_tables_need_no_cost_tables_for_a_4x4x4(self):
        for table in Path(os.environ["FOURFOLD_TABLES"]).resolve().glob("large-*.table"):
            (self.tables / table.name).symlink_to(table)
        self.assertEqual(self.answer("tables", "build", "--rig=quad")["built"], 0)
        self.assertEqual(list(self.tables.glob("costs-*")), [])

    def resident_bytes(self):
        pages = Path(f"/proc/{self.service.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")


if __name__ == "__main__":
    unittest.main()
