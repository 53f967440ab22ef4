package io.github.bloomguard.shop;

import java.util.function.Supplier;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.ConstraintViolationException.ConstraintKind;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Lets a unique index refuse a duplicate, since two requests could both pass a check made beforehand. */
final class Unique {

    private Unique() {}

    static <T> T insert(Supplier<T> insert, String conflict) {
        try {
            return insert.get();
        } catch (DataIntegrityViolationException e) {
            if (e.getCause() instanceof ConstraintViolationException cause
                    && cause.getKind() == ConstraintKind.UNIQUE) {
                throw new ResponseStatusException(HttpStatus.CONFLICT, conflict);
            }
            throw e;
        }
    }
}
