package io.github.bloomguard.contract;

import static io.github.bloomguard.contract.Keys.COLOUR;
import static io.github.bloomguard.contract.Keys.EMAIL;
import static io.github.bloomguard.contract.Keys.ID;
import static io.github.bloomguard.contract.Keys.SKU;

import io.github.bloomguard.contract.Keys.Colour;
import io.github.bloomguard.spring.BloomGuarded;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.data.annotation.Id;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

/** A Spring Data JDBC repository. */
final class DataJdbcStyle {
    private DataJdbcStyle() {}

    static Stream<Case<?>> cases() {
        var rows = new Case.On<>(Aggregates.class);
        return Stream.of(
                rows.stops("findById", ID, Aggregates::findById),
                rows.stops("existsById", ID, Aggregates::existsById),
                rows.stops("findAllById", ID.several(), Aggregates::findAllById),
                rows.stops("an Optional", SKU, Aggregates::findBySku),
                rows.stops("an aggregate or null", SKU, Aggregates::getBySku),
                rows.stops("existsBy", SKU, Aggregates::existsBySku),
                rows.stops("countBy", SKU, Aggregates::countBySku),
                rows.stops("In", SKU.several(), Aggregates::findBySkuIn),
                rows.stops("a stream", SKU, Aggregates::streamBySku),
                rows.stops("a page", SKU, (bean, sku) -> bean.readBySku(sku, PageRequest.of(0, 2, Sort.by("id")))),
                rows.stops("a slice", SKU, (bean, sku) -> bean.searchBySku(sku, PageRequest.of(0, 2))),
                rows.agrees(
                        "an unknown sort",
                        SKU,
                        (bean, sku) -> bean.readBySku(sku, PageRequest.of(0, 2, Sort.by("nothing")))),
                rows.agrees("a null Pageable", SKU, (bean, sku) -> bean.readBySku(sku, null)),
                rows.agrees(
                        "a page out of range",
                        SKU,
                        (bean, sku) -> bean.readBySku(sku, PageRequest.of(Integer.MAX_VALUE, 20))),
                rows.agrees("an unpaged slice", SKU, (bean, sku) -> bean.searchBySku(sku, Pageable.unpaged())),
                rows.stops("a further condition", SKU, (bean, sku) -> bean.findBySkuAndActive(sku, true)),
                rows.stops("IgnoreCase", EMAIL, Aggregates::findByEmailIgnoreCase),
                rows.stops("an enum", COLOUR, Aggregates::findByColour),
                rows.stops("a query", SKU, Aggregates::emailOf));
    }

    @Table
    public record Article(@Id Long id, String sku, Boolean active, String email, Colour colour) {}

    interface Aggregates extends ListCrudRepository<Article, Long> {
        @BloomGuarded
        @Override
        Optional<Article> findById(Long id);

        @BloomGuarded
        @Override
        boolean existsById(Long id);

        @BloomGuarded
        @Override
        List<Article> findAllById(Iterable<Long> ids);

        @BloomGuarded
        Optional<Article> findBySku(String sku);

        @BloomGuarded
        Article getBySku(String sku);

        @BloomGuarded
        boolean existsBySku(String sku);

        @BloomGuarded
        long countBySku(String sku);

        @BloomGuarded
        List<Article> findBySkuIn(Collection<String> skus);

        @BloomGuarded
        Stream<Article> streamBySku(String sku);

        @BloomGuarded
        Page<Article> readBySku(String sku, Pageable page);

        @BloomGuarded
        Slice<Article> searchBySku(String sku, Pageable page);

        @BloomGuarded
        Optional<Article> findBySkuAndActive(String sku, boolean active);

        @BloomGuarded
        Optional<Article> findByEmailIgnoreCase(String email);

        @BloomGuarded
        List<Article> findByColour(Colour colour);

        @BloomGuarded(table = "article", column = "sku")
        @Query("SELECT email FROM article WHERE sku = :sku")
        Optional<String> emailOf(String sku);
    }
}
