package io.github.bloomguard.shop;

import jakarta.validation.Valid;
import java.net.URI;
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
    private final ProductService products;

    ProductController(ProductService products) {
        this.products = products;
    }

    @GetMapping
    ProductService.Page search(@Valid Search search) {
        return products.search(search);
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
                Unique.insert(() -> products.add(request.toProduct()), "A product with this SKU already exists.");
        return ResponseEntity.created(URI.create("/api/products/" + product.getSku()))
                .body(product);
    }

    @DeleteMapping("/{sku}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable String sku) {
        if (!products.remove(find(sku))) {
            throw notFound("This product has already been deleted.");
        }
    }

    private static ResponseStatusException notFound(String detail) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, detail);
    }
}
