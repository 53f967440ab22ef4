package io.github.bloomguard.contract;

import static io.github.bloomguard.contract.Keys.BARCODE;
import static io.github.bloomguard.contract.Keys.COLOUR;
import static io.github.bloomguard.contract.Keys.DIGEST;
import static io.github.bloomguard.contract.Keys.EMAIL;
import static io.github.bloomguard.contract.Keys.ID;
import static io.github.bloomguard.contract.Keys.MAKER_ID;
import static io.github.bloomguard.contract.Keys.PRICE;
import static io.github.bloomguard.contract.Keys.RELEASED;
import static io.github.bloomguard.contract.Keys.SKU;
import static io.github.bloomguard.contract.Keys.TOKEN;
import static io.github.bloomguard.contract.Keys.WAREHOUSE;

import io.github.bloomguard.contract.Keys.Barcode;
import io.github.bloomguard.contract.Keys.Colour;
import io.github.bloomguard.spring.BloomGuarded;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

/** Spring Data JPA repositories. */
final class JpaStyle {
    private JpaStyle() {}

    @SuppressWarnings("FutureReturnValueIgnored") // The case joins the future.
    static Stream<Case<?>> cases() {
        var articles = new Case.On<>(Articles.class);
        var stocks = new Case.On<>(Stocks.class);
        var orders = new Case.On<>(Orders.class);
        Keys<StockId> stockIds = new Keys<>(
                row -> new StockId(row, SKU.of(row)),
                List.of(new StockId(1, "sku-2"), new StockId(1, null), new StockId(null, null)));
        return Stream.of(
                articles.stops("findById", ID, Articles::findById),
                articles.stops("existsById", ID, Articles::existsById),
                articles.stops("findAllById", ID.several(), Articles::findAllById),
                articles.stops("an Optional", SKU, Articles::findBySku),
                articles.stops("an entity or null", SKU, Articles::getBySku),
                articles.stops("existsBy", SKU, Articles::existsBySku),
                articles.stops("countBy", SKU, Articles::countBySku),
                articles.stops("In", SKU.several(), Articles::findBySkuIn),
                articles.stops("countBy with In", SKU.several(), Articles::countBySkuIn),
                articles.stops("a future", SKU, Articles::queryBySku),
                articles.agrees("a stream", SKU, Articles::streamBySku),
                articles.stops(
                        "a page",
                        SKU.several(),
                        (bean, skus) -> bean.findBySkuIn(skus, PageRequest.of(0, 1, Sort.by("id")))),
                articles.stops("a later page", SKU, (bean, sku) -> bean.readBySku(sku, PageRequest.of(3, 2))),
                articles.stops("an unpaged page", SKU, (bean, sku) -> bean.readBySku(sku, Pageable.unpaged())),
                articles.agrees("a null Pageable", SKU, (bean, sku) -> bean.readBySku(sku, null)),
                articles.agrees(
                        "a page out of range",
                        SKU,
                        (bean, sku) -> bean.readBySku(sku, PageRequest.of(Integer.MAX_VALUE, 20))),
                articles.agrees(
                        "an unknown sort",
                        SKU,
                        (bean, sku) -> bean.readBySku(sku, PageRequest.of(0, 2, Sort.by("nothing")))),
                articles.stops("a slice", SKU, (bean, sku) -> bean.searchBySku(sku, PageRequest.of(0, 2))),
                articles.stops("a limit", SKU, (bean, sku) -> bean.findAllBySku(sku, Limit.of(1))),
                articles.agrees("a negative limit", SKU, (bean, sku) -> bean.findAllBySku(sku, Limit.of(-1))),
                articles.stops(
                        "an interface projection",
                        SKU,
                        (bean, sku) -> bean.findViewBySku(sku).map(View::getEmail)),
                articles.stops("a record projection", SKU, Articles::findSummaryBySku),
                articles.stops("a dynamic projection", SKU, (bean, sku) -> bean.findOneBySku(sku, Summary.class)),
                articles.stops("a further condition", SKU, (bean, sku) -> bean.findBySkuAndActive(sku, true)),
                articles.agrees("a further condition on null", SKU, (bean, sku) -> bean.findBySkuAndActive(sku, null)),
                articles.agrees(
                        "a further range up to null", SKU, (bean, sku) -> bean.findBySkuAndPriceLessThan(sku, null)),
                articles.agrees("a further In of null", SKU, (bean, sku) -> bean.findBySkuAndColourIn(sku, null)),
                articles.agrees(
                        "a further pattern of null", SKU, (bean, sku) -> bean.findBySkuAndEmailContaining(sku, null)),
                articles.agrees(
                        "a further unsaved entity", SKU, (bean, sku) -> bean.findBySkuAndMaker(sku, new Maker(null))),
                articles.agrees("a null projection", SKU, (bean, sku) -> bean.findOneBySku(sku, null)),
                articles.agrees("a null limit", SKU, (bean, sku) -> bean.findAllBySku(sku, null)),
                articles.agrees(
                        "the largest slice",
                        SKU,
                        (bean, sku) -> bean.searchBySku(sku, PageRequest.of(0, Integer.MAX_VALUE))),
                articles.stops("a foreign key", MAKER_ID, Articles::findByMakerId),
                articles.stops("IgnoreCase", EMAIL, Articles::existsByEmailIgnoreCase),
                articles.stops("In with IgnoreCase", EMAIL.several(), Articles::findByEmailInIgnoreCase),
                articles.stops("an enum by name", COLOUR, Articles::findByColour),
                articles.stops("an enum by ordinal", COLOUR.several(), Articles::findByTrimColourIn),
                articles.stops("a converter", BARCODE, Articles::findByBarcode),
                articles.stops("a UUID", TOKEN, Articles::findByToken),
                articles.stops("a decimal", PRICE, Articles::findByPrice),
                articles.stops("a date", RELEASED, Articles::findByReleased),
                articles.stops("bytes", DIGEST, Articles::findByDigest),
                articles.stops("a query", SKU, Articles::emailOf),
                stocks.stops("an embedded id", stockIds, Stocks::findById),
                stocks.stops("several embedded ids", stockIds.several(), Stocks::findAllById),
                stocks.stops(
                        "the parts of an embedded id",
                        WAREHOUSE,
                        (bean, id) -> bean.findByIdSkuAndIdWarehouseId("sku-" + id, id)),
                orders.stops("reserved names in a schema", SKU, Orders::findById));
    }

    interface Articles extends JpaRepository<Article, Long> {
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
        int countBySku(String sku);

        @BloomGuarded
        Set<Article> findBySkuIn(Collection<String> skus);

        @BloomGuarded
        Page<Article> findBySkuIn(Collection<String> skus, Pageable page);

        @BloomGuarded
        long countBySkuIn(Collection<String> skus);

        @BloomGuarded
        CompletableFuture<Article> queryBySku(String sku);

        @BloomGuarded
        Stream<Article> streamBySku(String sku);

        @BloomGuarded
        Page<Article> readBySku(String sku, Pageable page);

        @BloomGuarded
        Slice<Article> searchBySku(String sku, Pageable page);

        @BloomGuarded
        List<Article> findAllBySku(String sku, Limit limit);

        @BloomGuarded
        Optional<View> findViewBySku(String sku);

        @BloomGuarded
        Summary findSummaryBySku(String sku);

        @BloomGuarded
        <T> Optional<T> findOneBySku(String sku, Class<T> type);

        @BloomGuarded
        Optional<Article> findBySkuAndActive(String sku, Boolean active);

        @BloomGuarded
        List<Article> findBySkuAndPriceLessThan(String sku, BigDecimal price);

        @BloomGuarded
        List<Article> findBySkuAndColourIn(String sku, Collection<Colour> colours);

        @BloomGuarded
        List<Article> findBySkuAndEmailContaining(String sku, String part);

        @BloomGuarded
        List<Article> findBySkuAndMaker(String sku, Maker maker);

        @BloomGuarded
        List<Article> findByMakerId(Long id);

        @BloomGuarded
        boolean existsByEmailIgnoreCase(String email);

        @BloomGuarded
        List<Article> findByEmailInIgnoreCase(Collection<String> emails);

        @BloomGuarded
        List<Article> findByColour(Colour colour);

        @BloomGuarded
        List<Article> findByTrimColourIn(Collection<Colour> colours);

        @BloomGuarded
        Optional<Article> findByBarcode(Barcode barcode);

        @BloomGuarded
        Optional<Article> findByToken(UUID token);

        @BloomGuarded
        List<Article> findByPrice(BigDecimal price);

        @BloomGuarded
        List<Article> findByReleased(LocalDate day);

        @BloomGuarded
        List<Article> findByDigest(byte[] digest);

        @BloomGuarded(table = "article", column = "sku")
        @Query("select a.email from Article a where a.sku = ?1")
        Optional<String> emailOf(String sku);
    }

    interface Stocks extends JpaRepository<Stock, StockId> {
        @BloomGuarded
        @Override
        Optional<Stock> findById(StockId id);

        @BloomGuarded
        @Override
        List<Stock> findAllById(Iterable<StockId> ids);

        @BloomGuarded
        Optional<Stock> findByIdSkuAndIdWarehouseId(String sku, Integer warehouse);
    }

    interface Orders extends JpaRepository<Purchase, String> {
        @BloomGuarded
        @Override
        Optional<Purchase> findById(String key);
    }

    public interface View {
        String getEmail();
    }

    public record Summary(String sku, String email) {}

    @Entity(name = "Article")
    public static class Article {
        @Id
        Long id;

        String sku;
        Boolean active;
        String email;
        UUID token;
        BigDecimal price;
        LocalDate released;
        byte[] digest;
        Colour trimColour;

        @Enumerated(EnumType.STRING)
        Colour colour;

        @Convert(converter = BarcodeText.class)
        Barcode barcode;

        @ManyToOne(fetch = FetchType.LAZY)
        Maker maker;

        @Override
        public String toString() {
            return "article " + id;
        }
    }

    @Entity(name = "Maker")
    public static class Maker {
        @Id
        Long id;

        protected Maker() {}

        Maker(Long id) {
            this.id = id;
        }
    }

    @Embeddable
    public record StockId(Integer warehouseId, String sku) {}

    @Entity(name = "Stock")
    public static class Stock {
        @EmbeddedId
        StockId id;

        Integer amount;

        @Override
        public String toString() {
            return amount + " of " + id;
        }
    }

    @Entity(name = "Purchase")
    @Table(schema = "sales", name = "\"order\"")
    public static class Purchase {
        @Id
        @Column(name = "\"key\"")
        String key;

        @Override
        public String toString() {
            return "order " + key;
        }
    }

    public static class BarcodeText implements AttributeConverter<Barcode, String> {
        @Override
        public String convertToDatabaseColumn(Barcode barcode) {
            return barcode == null ? null : "EAN" + barcode.number();
        }

        @Override
        public Barcode convertToEntityAttribute(String text) {
            return text == null ? null : new Barcode(Integer.parseInt(text.substring(3)));
        }
    }
}
