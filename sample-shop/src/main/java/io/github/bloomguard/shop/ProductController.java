package io.github.bloomguard.shop;

import jakarta.validation.Valid;
import java.net.URI;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.ConstraintViolationException.ConstraintKind;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/api/products")
class ProductController {

    private final ProductRepository products;

    ProductController(ProductRepository products) {
        this.products = products;
    }

    @GetMapping("/{sku}")
    Product find(@PathVariable String sku) {
        return products.findBySku(sku)
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "No product has this SKU. SKUs are case-sensitive."));
    }

    @PostMapping
    ResponseEntity<Product> add(@Valid @RequestBody NewProduct request) {
        try {
            Product product = products.save(request.toProduct());
            return ResponseEntity.created(URI.create("/api/products/" + product.getSku()))
                    .body(product);
        } catch (DataIntegrityViolationException e) {
            // The unique index decides, since two requests could both pass a check made beforehand.
            if (e.getCause() instanceof ConstraintViolationException cause
                    && cause.getKind() == ConstraintKind.UNIQUE) {
                throw new ResponseStatusException(HttpStatus.CONFLICT, "A product with this SKU already exists.");
            }
            throw e;
        }
    }
}
