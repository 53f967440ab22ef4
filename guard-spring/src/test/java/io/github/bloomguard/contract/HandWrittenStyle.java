package io.github.bloomguard.contract;

import static io.github.bloomguard.contract.Keys.ARCHIVED;
import static io.github.bloomguard.contract.Keys.EMAIL;
import static io.github.bloomguard.contract.Keys.ID;
import static io.github.bloomguard.contract.Keys.SHELF;
import static io.github.bloomguard.contract.Keys.SKU;
import static io.github.bloomguard.contract.Keys.WAREHOUSE;

import io.github.bloomguard.spring.BloomGuarded;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.jdbc.support.MetaDataAccessException;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.validation.annotation.Validated;

/** Beans on {@code JdbcTemplate} and {@code JdbcClient}, annotated on an interface, on its implementation and on a class. */
final class HandWrittenStyle {
    private HandWrittenStyle() {}

    static Stream<Case<?>> cases() {
        var catalogue = new Case.On<>(Catalogue.class);
        var client = new Case.On<>(Client.class);
        return Stream.of(
                catalogue.stops("annotated on the interface", SKU, Catalogue::emails),
                catalogue.stops("annotated on the implementation", SKU, Catalogue::exists),
                catalogue.stops("a permitted caller", SKU, Catalogue::forClerks),
                catalogue.agrees("a denied caller", SKU, Catalogue::forOwners),
                catalogue.stops("a result that is denied", SKU, Catalogue::onlyIfFound),
                catalogue.stops("valid arguments", SKU, (bean, sku) -> bean.validated(sku, 1)),
                catalogue.agrees("an invalid argument", SKU, (bean, sku) -> bean.validated(sku, 0)),
                catalogue.stops("an invalid result", SKU, Catalogue::neverEmpty),
                client.stops("a composed annotation", SKU, Client::email),
                client.stops("a nullable result", SKU, Client::emailOrNull),
                client.stops("orThrow", ID, Client::require),
                client.stops("a key expression", SKU, (bean, sku) -> bean.search(new Search(sku))),
                client.stops("a map", SKU.several(), Client::idsBySku),
                client.stops("a composite key", WAREHOUSE, (bean, id) -> bean.amount("sku-" + id, id)),
                client.stops("a padded column", SHELF, Client::onShelf),
                client.stops("ignoreCase", EMAIL, Client::idByEmail),
                client.stops("quoted, reserved and qualified names", SKU, Client::orders),
                client.promising(
                        Case.Promise.STOPS_OUTSIDE_TRANSACTIONS, "a second data source", ARCHIVED, Client::archived));
    }

    public interface Catalogue {
        @BloomGuarded(table = "ARTICLE", column = "Sku", dataSource = "live")
        List<String> emails(String sku);

        boolean exists(String sku);

        @BySku
        @PreAuthorize("hasRole('CLERK')")
        List<String> forClerks(String sku);

        @BySku
        @PreAuthorize("hasRole('OWNER')")
        List<String> forOwners(String sku);

        @BySku
        @PostAuthorize("!returnObject.isEmpty()")
        List<String> onlyIfFound(String sku);

        @BloomGuarded(table = "article", column = "sku", key = "#p0", dataSource = "live")
        List<String> validated(@NotEmpty @Size(max = 40) String sku, @Positive int copies);

        @BySku
        @NotEmpty
        List<String> neverEmpty(String sku);
    }

    @Validated
    public static class TemplateCatalogue implements Catalogue {
        private final JdbcTemplate jdbc;

        TemplateCatalogue(DataSource live) {
            jdbc = new JdbcTemplate(live);
        }

        @Override
        public List<String> emails(String sku) {
            return jdbc.queryForList("SELECT email FROM article WHERE sku = ?", String.class, sku);
        }

        @BySku
        @Transactional(readOnly = true)
        @Override
        public boolean exists(String sku) {
            return !emails(sku).isEmpty();
        }

        @Override
        public List<String> forClerks(String sku) {
            return emails(sku);
        }

        @Override
        public List<String> forOwners(String sku) {
            return emails(sku);
        }

        @Override
        public List<String> onlyIfFound(String sku) {
            return emails(sku);
        }

        @Override
        public List<String> validated(String sku, int copies) {
            return emails(sku);
        }

        @Override
        public List<String> neverEmpty(String sku) {
            return emails(sku);
        }
    }

    public record Search(String sku) {}

    public static class NoSuchArticle extends RuntimeException {}

    public static class Client {
        private final JdbcClient jdbc;
        private final JdbcClient archive;
        private final String quote;

        Client(DataSource live, @Qualifier("archive") DataSource archive) throws MetaDataAccessException {
            this.jdbc = JdbcClient.create(live);
            this.archive = JdbcClient.create(archive);
            this.quote = JdbcUtils.extractDatabaseMetaData(live, DatabaseMetaData::getIdentifierQuoteString);
        }

        @BySku
        public Optional<String> email(String sku) {
            return text("SELECT email FROM article WHERE sku = ?", sku);
        }

        @BySku
        public @Nullable String emailOrNull(String sku) {
            return email(sku).orElse(null);
        }

        @BloomGuarded(table = "article", column = "id", dataSource = "live", orThrow = NoSuchArticle.class)
        public String require(Long id) {
            return text("SELECT sku FROM article WHERE id = ?", id).orElseThrow(NoSuchArticle::new);
        }

        @BloomGuarded(table = "article", column = "sku", dataSource = "live", key = "#search.sku.trim()")
        public Optional<String> search(Search search) {
            return email(search.sku().trim());
        }

        @BySku
        public Map<String, Long> idsBySku(List<String> skus) {
            Map<String, Long> ids = new TreeMap<>();
            jdbc.sql("SELECT sku, id FROM article WHERE sku IN (:skus)")
                    .param("skus", skus)
                    .query(row -> {
                        ids.put(row.getString(1), row.getLong(2));
                    });
            return ids;
        }

        @BloomGuarded(
                table = "stock",
                column = {"sku", "warehouse_id"},
                dataSource = "live")
        public Optional<String> amount(String sku, Integer warehouse) {
            return text("SELECT amount FROM stock WHERE sku = ? AND warehouse_id = ?", sku, warehouse);
        }

        @BloomGuarded(table = "article", column = "shelf", dataSource = "live")
        public Optional<String> onShelf(String shelf) {
            return text("SELECT sku FROM article WHERE shelf = ?", shelf);
        }

        @BloomGuarded(table = "article", column = "email", dataSource = "live", ignoreCase = true)
        public Optional<String> idByEmail(String email) {
            return text("SELECT id FROM article WHERE lower(email) = lower(?)", email);
        }

        @BloomGuarded(table = "Sales.\"order\"", column = "\"User\"", dataSource = "live")
        public Optional<String> orders(String user) {
            return text("SELECT \"key\" FROM sales.\"order\" WHERE \"User\" = ?".replace("\"", quote), user);
        }

        @BloomGuarded(table = "article", column = "sku", dataSource = "archive")
        public List<String> archived(String sku) {
            return archive.sql("SELECT sku FROM article WHERE sku = ?")
                    .param(sku)
                    .query(String.class)
                    .list();
        }

        private Optional<String> text(String sql, Object... values) {
            return jdbc.sql(sql).params(values).query(String.class).optional();
        }
    }
}
