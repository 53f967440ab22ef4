package io.github.bloomguard.shop;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * A transaction that sends no statement borrows no connection, so an unknown key costs the database nothing. Writes
 * commit in the repository, so that its cache is evicted after the commit and cannot be filled again before it.
 */
@Service
class ProductService {
    private static final int PAGE_SIZE = 12;

    /** No index finds text within a name, so one request reads at most this many rows, however large the table. */
    private static final int ROWS_A_SEARCH = 50_000;

    /** @param next the {@code from} of the next page, or null after the last. A short page need not be the last. */
    record Page(List<Product> products, @Nullable Long next) {}

    private final ProductRepository products;

    ProductService(ProductRepository products) {
        this.products = products;
    }

    @Transactional(readOnly = true)
    public Optional<Product> findBySku(String sku) {
        return products.findBySku(sku);
    }

    @Transactional(readOnly = true)
    public Optional<Product> findById(long id) {
        return products.findById(id);
    }

    @Transactional(readOnly = true)
    public Page search(Search search) {
        long highest = Math.min(search.from(), products.highestId().orElse(0L));
        long lowest = highest - ROWS_A_SEARCH + 1;
        List<Product> found = products.search(search.q(), lowest, highest, Limit.of(PAGE_SIZE + 1));
        return found.size() > PAGE_SIZE
                ? new Page(found.subList(0, PAGE_SIZE), found.get(PAGE_SIZE).getId())
                : new Page(found, lowest > 1 ? lowest - 1 : null);
    }

    public Product add(Product product) {
        return products.save(product);
    }

    /** Returns false if the product had gone already. */
    public boolean remove(Product product) {
        return products.remove(product) > 0;
    }
}
