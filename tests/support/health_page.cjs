// Uses the health page as a reader would, and prints what it saw.
const [playwright, executablePath, address] = process.argv.slice(2);

(async () => {
  const args = ["--disable-background-networking", "--disable-component-update"];
  const browser = await require(playwright).chromium.launch({ executablePath, args });
  const page = await browser.newPage();
  const [seen, complaints] = [{ requests: [] }, []];
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  const titles = (within = "") => page.locator(`${within} .what b:visible`).allTextContents();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

  await page.goto(address);
  seen.broken = await titles("#broken");
  seen.folded = await titles("#flaky");
  await page.click("#flaky button");
  seen.unfolded = await titles("#flaky");
  await page.click("#flaky summary");
  seen.links = await page.locator("#flaky .links a:visible").evaluateAll((all) => all.map((a) => a.href));
  seen.heights = await page.locator(".legend path").evaluateAll((all) => all.map((e) => e.getBBox().height));
  await page.fill("input", "TYPEERROR row");
  seen.byError = await titles();
  await page.fill("input", "no such test");
  seen.byNothing = await page.locator(".none:visible").allTextContents();
  await page.fill("input", "");
  await page.selectOption("select", "@acme/pay");
  seen.byOwner = await titles();
  await page.selectOption("select", "");

  seen.light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  seen.dark = await background();
  await page.setViewportSize({ width: 360, height: 700 });
  seen.width = await page.evaluate(() => document.documentElement.scrollWidth);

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
