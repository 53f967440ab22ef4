package io.github.bloomguard.shop;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType.LaunchOptions;
import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Uses the pages in headless Chromium, at a phone's width and by keyboard alone. */
class BrowserTest extends RunningShop {
    private static final Pattern ABOVE_ZERO = Pattern.compile("^[1-9]");

    private static Playwright playwright;
    private static Browser browser;

    private final List<String> faults = new ArrayList<>();
    private Page page;

    @BeforeAll
    static void launchChromium() {
        Optional<Path> chromium = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(directory -> Path.of(directory, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent() || System.getenv("CI") != null, "chromium is not on the PATH");
        Path executable = chromium.orElseThrow(() -> new IllegalStateException("CI needs chromium on the PATH"));
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright.chromium().launch(new LaunchOptions().setExecutablePath(executable));
        PlaywrightAssertions.setDefaultAssertionTimeout(20_000);
    }

    @AfterAll
    static void closeChromium() {
        if (playwright != null) {
            playwright.close();
        }
    }

    @BeforeEach
    void openPage() {
        String shop = "http://127.0.0.1:" + port + "/";
        page = browser.newPage(new Browser.NewPageOptions().setBaseURL(shop).setViewportSize(360, 740));
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(shop)) {
                faults.add("left the shop for " + request.url());
            }
        });
    }

    @AfterEach
    void closePage() {
        page.close();
        assertThat(faults).isEmpty();
    }

    @Test
    void aProductNamedInMarkupIsAddedFoundAndDeletedAsText() {
        String name = "<img src=x onerror=alert(1)><b>" + "W".repeat(100);
        page.navigate("/");
        type("Name", name);
        type("New SKU", "MARKUP-1");
        type("Price", "4.5\n");
        assertThat(page.locator("#add output")).hasText("Added MARKUP-1.");

        type("Search names and SKUs", "<IMG\n");
        assertThat(page.locator("#products a")).hasText(new String[] {name});
        assertFitsThePhone();
        press(page.locator("#products a"));
        assertThat(page.locator("h1")).hasText(name);
        assertThat(page.locator("#price")).hasText("4.50");
        assertFitsThePhone();

        page.onDialog(Dialog::accept);
        press(button("Delete this product"));
        assertThat(page.locator("output")).hasText("Deleted MARKUP-1.");
        press(page.locator("#back"));
        type("Exact SKU", "MARKUP-1\n");
        assertThat(page.locator("#delete output")).containsText("No product has this SKU");
    }

    @Test
    void showMoreMovesTheFocusToTheNextPage() {
        page.navigate("/");

        press(button("Show more"));

        assertThat(page.locator("#products a")).hasCount(24);
        assertThat(page.locator("#products a").nth(12)).isFocused();
    }

    @Test
    void signUpTellsWhetherAnAddressIsTaken() {
        page.navigate("/");
        Locator verdict = page.locator("#sign-up output");

        type("E-mail address", "typed@example.com");
        assertThat(verdict).containsText("is free");
        page.keyboard().press("Enter");
        assertThat(verdict).hasText("Signed up typed@example.com.");
        page.keyboard().press("Control+A");
        type("E-mail address", "TYPED@example.com");
        assertThat(verdict).containsText("is taken");
    }

    @Test
    void theFloodEndsInADifferentPlaceUnderEachDefence() {
        page.navigate("/defence.html");
        assertThat(page.locator("#product-sku .state")).hasText("ready");

        press(button("Start the flood"));
        assertThat(figure("filter", 2)).hasText(ABOVE_ZERO);

        tabTo(page.locator("[value=guard]"));
        page.keyboard().press("ArrowUp");
        assertThat(figure("nulls", 1)).hasText(ABOVE_ZERO);
        assertThat(figure("filter", 1)).hasText("0");
        assertThat(page.locator("#product-sku .state")).containsText("suspended");

        page.keyboard().press("ArrowUp");
        assertThat(figure("database", 0)).hasText(ABOVE_ZERO);
        assertThat(figure("nulls", 0)).hasText("0%");
        assertThat(figure("filter", 0)).hasText("0");

        assertThat(page.locator("[role=img] canvas")).hasCount(3);
        assertFitsThePhone();
        press(button("Stop the flood"));
        assertThat(button("Start the flood")).isFocused();
    }

    @Test
    void playingBeginsWithAFloodAndNoDefence() throws Exception {
        page.navigate("/defence.html");

        press(button("Play the demo"));

        assertThat(page.locator("output")).containsText("Warming up");
        assertThat(json(get("/api/defence")).path("mode").asString()).isEqualTo("none");
        assertThat(json(get("/api/defence/flood")).path("running").asBoolean()).isTrue();
    }

    @Test
    void aGuardIsRebuiltFromItsCard() throws Exception {
        long builds = json(get("/actuator/bloomguard/customer-email"))
                .path("rebuilds")
                .asLong();
        page.navigate("/defence.html");

        press(button("Rebuild customer-email"));

        assertThat(page.locator("#customer-email")).containsText("Build " + (builds + 1));
        assertThat(button("Rebuild customer-email")).isFocused();
    }

    private Locator figure(String measure, int defence) {
        return page.locator("[data-measure=" + measure + "] td").nth(defence);
    }

    private Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    private void type(String label, String text) {
        tabTo(page.getByLabel(label, new Page.GetByLabelOptions().setExact(true)));
        page.keyboard().insertText(text.stripTrailing());
        if (text.endsWith("\n")) {
            page.keyboard().press("Enter");
        }
    }

    private void press(Locator control) {
        tabTo(control);
        page.keyboard().press("Enter");
    }

    private void tabTo(Locator control) {
        control.waitFor();
        String key;
        for (int presses = 0; presses < 40 && (key = keyTowards(control)) != null; presses++) {
            page.keyboard().press(key);
        }
        assertThat(control).isFocused();
        assertThat(control).hasCSS("outline-style", "solid");
    }

    private static String keyTowards(Locator control) {
        return (String) control.evaluate("""
                target => target === document.activeElement ? null
                    : document.activeElement.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING
                        ? 'Tab' : 'Shift+Tab'""");
    }

    private void assertFitsThePhone() {
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
    }
}
