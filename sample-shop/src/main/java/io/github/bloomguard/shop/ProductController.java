package io.github.bloomguard.shop;

import jakarta.validation.Valid;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/api/products")
class ProductController {
    private static final int PAGE_SIZE = 12;

    /** No index finds text within a name, so one request reads at most this many rows, however large the table. */
    private static final int ROWS_A_SEARCH = 50_000;

    /** @param next the {@code from} of the next page, or null after the last. A short page need not be the last. */
    record Page(List<Product> products, @Nullable Long next) {}

    private final ProductRepository products;

    ProductController(ProductRepository products) {
        this.products = products;
    }

    @GetMapping
    Page search(@Valid Search search) {
        long highest = Math.min(search.from(), products.highestId().orElse(0L));
        long lowest = highest - ROWS_A_SEARCH + 1;
        List<Product> found = products.search(search.q(), lowest, highest, Limit.of(PAGE_SIZE + 1));
        return found.size() > PAGE_SIZE
                ? new Page(found.subList(0, PAGE_SIZE), found.get(PAGE_SIZE).getId())
                : new Page(found, lowest > 1 ? lowest - 1 : null);
    }

    @GetMapping("/{sku}")
    Product find(@PathVariable String sku) {
        return products.findBySku(sku).orElseThrow(() -> notFound("No product has this SKU. SKUs are case-sensitive."));
    }

    @GetMapping("/id/{id}")
    Product findById(@PathVariable long id) {
        return products.findById(id).orElseThrow(() -> notFound("No product has this id."));
    }

    @PostMapping
    ResponseEntity<Product> add(@Valid @RequestBody NewProduct request) {
        Product product =
                Unique.insert(() -> products.save(request.toProduct()), "A product with this SKU already exists.");
        return ResponseEntity.created(URI.create("/api/products/" + product.getSku()))
                .body(product);
    }

    @DeleteMapping("/{sku}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable String sku) {
        if (products.remove(find(sku)) == 0) {
            throw notFound("This product has already been deleted.");
        }
    }

    private static ResponseStatusException notFound(String detail) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, detail);
    }
}
