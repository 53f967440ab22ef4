package io.github.bloomguard.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomerApiTest extends RunningShop {

    @Test
    void anAddressIsTakenInAnyLetterCaseOnceSignedUp() throws Exception {
        assertThat(check("first+shop@example.com").body()).isEqualTo("{\"taken\":false}");

        assertThat(signUp(" First+Shop@example.com ").statusCode()).isEqualTo(201);

        assertThat(check("first+shop@EXAMPLE.com ").body()).isEqualTo("{\"taken\":true}");
        assertProblem(signUp("FIRST+SHOP@example.com"), 409, "is taken");
    }

    @Test
    void letsOneOfSeveralRacingSpellingsWin() throws Exception {
        for (int round = 0; round < 10; round++) {
            String rest = round + "@example.com";

            assertThat(together(List.of(
                            () -> signUp("twin" + rest).statusCode(),
                            () -> signUp("Twin" + rest).statusCode(),
                            () -> signUp("TWIN" + rest).statusCode())))
                    .containsExactlyInAnyOrder(201, 409, 409);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "no-at-sign", "a b@example.com", "straße@example.com"})
    void refusesWhatIsNoAddress(String email) throws Exception {
        String cause = email.isEmpty() ? "email is required" : "email must be an ASCII address";

        assertProblem(signUp(email), 400, cause);
        assertProblem(check(email), 400, cause);
    }

    private HttpResponse<String> check(String email) throws Exception {
        return get("/api/customers/taken?email=" + URLEncoder.encode(email, UTF_8));
    }

    private HttpResponse<String> signUp(String email) throws Exception {
        return send("POST", "/api/customers", "{\"email\": \"" + email + "\"}");
    }
}
