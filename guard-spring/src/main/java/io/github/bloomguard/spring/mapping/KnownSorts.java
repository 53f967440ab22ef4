package io.github.bloomguard.spring.mapping;

import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

/** Tells whether a call sorts only in ways that Spring Data is sure to accept. */
record KnownSorts(Set<String> properties) implements Predicate<@Nullable Object[]> {

    @Override
    public boolean test(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if ((argument instanceof Pageable page ? page.getSort() : argument) instanceof Sort sort
                    && sort.isSorted()
                    && !sort.stream().allMatch(this::isKnown)) {
                return false;
            }
        }
        return true;
    }

    /** Some kinds of query reject expressions, an order for nulls, or ignoring the case of a number. */
    private boolean isKnown(Sort.Order order) {
        return order.getClass() == Sort.Order.class
                && order.getNullHandling() == Sort.NullHandling.NATIVE
                && !order.isIgnoreCase()
                && properties.contains(order.getProperty());
    }
}
