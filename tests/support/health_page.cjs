// Uses the health page as a reader would, and prints what it saw.
const [playwright, executablePath, address] = process.argv.slice(2);

(async () => {
  const args = ["--disable-background-networking", "--disable-component-update"];
  const browser = await require(playwright).chromium.launch({ executablePath, args });
  const page = await browser.newPage();
  const [seen, complaints] = [{ requests: [] }, []];
  page.on("request", (request) => seen.requests.push(request.url().split("#")[0]));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  const titles = (within = "") => page.locator(`${within} .what b:visible`).allTextContents();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

  await page.goto(address);
  seen.broken = await titles("#broken");
  seen.folded = await titles("#flaky");
  await page.press("#flaky button", "Enter");
  seen.unfolded = await titles("#flaky");
  seen.focused = await page.locator(":focus .what b").textContent();
  await page.click("#flaky summary");
  seen.links = await page.locator("#flaky .links a:visible").evaluateAll((all) => all.map((a) => a.href));
  seen.heights = await page.locator(".legend path").evaluateAll((all) => all.map((e) => e.getBBox().height));
  await page.fill("input", "TYPEERROR row");
  seen.byError = await titles();
  seen.error = await page.locator("#broken .latest samp:visible").innerText();
  await page.fill("input", "tests/test_till.py::TestTill::test_total[a/b]");
  seen.byPytestId = await titles();
  await page.fill("input", "no such test");
  seen.byNothing = await page.locator(".none:visible").allTextContents();
  await page.fill("input", "");
  await page.selectOption("select", "@acme/pay");
  seen.byOwner = await titles();
  seen.counts = await page.locator("h2, .list > header p").allInnerTexts();
  await page.click("nav a[href='#flaky']");
  await page.waitForURL(/#owner=/);
  const bookmark = page.url();
  await page.goto("about:blank");
  await page.goBack();
  seen.afterBack = [await page.inputValue("select"), await titles()];
  await page.goto(`${address}#owner=@acme/gone`);
  await page.locator("#flaky .none").waitFor();
  seen.byAbsentOwner = await titles();
  await page.goto("about:blank");
  await page.goto(bookmark);
  seen.byBookmark = await titles();
  await page.selectOption("select", "");

  seen.light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  seen.dark = await background();
  await page.setViewportSize({ width: 360, height: 700 });
  seen.width = await page.evaluate(() => document.documentElement.scrollWidth);
  seen.isOwnerWhole = await page.locator("select").evaluate((select) => {
    const width = select.offsetWidth;
    Object.assign(select.style, { position: "absolute", maxWidth: "none" });
    return width >= select.offsetWidth;
  });

  seen.complaints = complaints.join("\n");
  seen.foreignScriptRan = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return Boolean(window.ran);
  });

  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(address);
  seen.withoutScript = await plain.locator("#flaky .test:visible").count();
  await browser.close();
  console.log(JSON.stringify(seen));
})();
