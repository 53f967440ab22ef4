package io.github.bloomguard.benchmarks.plugin;

import jakarta.persistence.EntityManager;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.transaction.annotation.Transactional;

/** Each method is one transaction, and returns the number of rows that it read or wrote. */
class ShopService {
    /** Shared, since all applications insert into one table. */
    private static final AtomicLong LAST_NOTE = new AtomicLong(Tables.NOTES);

    private final ProductRepository products;
    private final EntityManager entities;

    ShopService(ProductRepository products, EntityManager entities) {
        this.products = products;
        this.entities = entities;
    }

    @Transactional(readOnly = true)
    public int findProduct(String sku) {
        return products.findBySku(sku).isPresent() ? 1 : 0;
    }

    @Transactional(readOnly = true)
    public int findNote(long id) {
        return entities.find(Note.class, id) == null ? 0 : 1;
    }

    @Transactional(readOnly = true)
    public int listNotes(long count) {
        return entities.createQuery("from Note where id <= :count", Note.class)
                .setParameter("count", count)
                .getResultList()
                .size();
    }

    @Transactional
    public int addNotes(int count) {
        for (int n = 0; n < count; n++) {
            entities.persist(new Note(LAST_NOTE.incrementAndGet()));
        }
        return count;
    }
}
