package io.github.bloomguard.jdbc.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.jdbc.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class WithoutSpringTest {

    @Test
    void theExampleFindsRowsAndAnswersAbsentKeysWithoutAConnection() throws Exception {
        try (TestDatabase database = TestDatabase.h2("")) {
            database.execute("CREATE TABLE product (sku varchar(40))", "INSERT INTO product VALUES ('old')");
            HikariDataSource pool = database.pool();
            try (Products products = new Products(pool)) {
                database.execute("INSERT INTO product VALUES ('new')");
                assertThat(products.exists("old")).isTrue();
                assertThat(products.exists("new")).isTrue();
                pool.close();
                assertThat(products.exists("unknown")).isFalse();
            }
        }
    }

    @Test
    void theManualShowsTheExampleThatRunsHere() throws Exception {
        String source = Files.readString(Path.of("src/test/java/io/github/bloomguard/jdbc/manual/Products.java"));
        assertThat(Files.readString(Path.of("../docs/without-spring.md")))
                .contains(source.substring(source.indexOf("final class")));
    }
}
