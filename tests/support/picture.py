"""Draws the README's picture, from a real run on a small TypeScript project. See `make picture`."""

import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it import MarkdownIt
from project import ROOT, Project, whyred

PACKAGES = ROOT / "tests/runners/node_modules"
CART = {
    ".gitignore": "node_modules",
    "package.json": '{"type": "module", "scripts": {"test": "vitest run"}}',
    "src/shipping.ts": """
        export function shipping(total: number): number {
          return total >= 50 ? 0 : 4.9;
        }
    """,
    "src/price.ts": """
        export function price(cents: number): string {
          return `$${cents / 100}`;
        }
    """,
    "src/cart.test.ts": """
        import { expect, test } from 'vitest';
        import { price } from './price';
        import { shipping } from './shipping';

        test('charges for a small order', () => {
          expect(shipping(20)).toBe(4.9);
        });

        test('ships free from 50 dollars', () => {
          expect(shipping(50)).toBe(0);
        });

        test('shows both digits of the cents', () => {
          expect(price(1250)).toBe('$12.50');
        });
    """,
}
STYLE = """
    body { margin: 0; padding: 8px 24px; font: 14px/1.5 system-ui, sans-serif; color: #1f2328 }
    code { padding: 2px 4px; border-radius: 4px; background: #eff1f3; font: 12px/1.5 monospace }
    pre { margin: 8px 0; padding: 10px 12px; border-radius: 6px; background: #f6f8fa }
    pre code { padding: 0; background: none; white-space: pre-wrap }
    p { margin: 8px 0 }
    i { display: inline-block; width: 11px; height: 11px; border-radius: 2px; background: #2da44e }
    sub { display: none } /* The small print has figures, which a picture would keep out of date. */
"""
SHOOT = """
    const [playwright, executablePath, path] = process.argv.slice(1);
    require(playwright).chromium.launch({ executablePath }).then(async (browser) => {
      const page = await browser.newPage({ viewport: { width: 820, height: 100 } });
      await page.setContent(require('fs').readFileSync(0, 'utf8'));
      await page.screenshot({ path, fullPage: true });
      await browser.close();
    });
"""


def report():
    """One test already fails on main, and the branch breaks another."""
    with TemporaryDirectory() as scratch, chdir(scratch):
        cart = Project(Path(scratch))
        cart.commit("Open the shop", CART)
        Path("node_modules").symlink_to(PACKAGES)
        whyred("test", "--no-probe", "--offline", "--write-history", "--", "npm", "test")
        cart.git("switch", "-c", "feature")
        cart.edit("src/shipping.ts", ">=", ">")
        cart.commit("Tidy the shipping")
        return whyred("test", "--offline", "--", "npm", "test").report


if __name__ == "__main__":
    page = f"<style>{STYLE}</style>{MarkdownIt().render(report())}"
    page = page.replace("🟩", "<i></i>")  # The machine may have no font for it.
    arguments = (PACKAGES / "playwright", shutil.which("chromium"), ROOT / "docs/report.png")
    subprocess.run(["node", "-e", SHOOT, *arguments], input=page.encode(), check=True)
