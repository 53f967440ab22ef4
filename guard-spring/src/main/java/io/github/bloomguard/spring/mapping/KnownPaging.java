package io.github.bloomguard.spring.mapping;

import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

/** Tells whether a call sorts and pages only in ways that Spring Data is sure to accept. */
record KnownPaging(Set<String> properties) implements Predicate<@Nullable Object[]> {

    @Override
    public boolean test(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            // Testing for a class is several times as fast as failing a test for an interface.
            if (argument instanceof String || argument instanceof Number) {
                continue;
            }
            if (isOutOfRange(argument)) {
                return false;
            }
            if ((argument instanceof Pageable page ? page.getSort() : argument) instanceof Sort sort
                    && sort.isSorted()
                    && !sort.stream().allMatch(this::isKnown)) {
                return false;
            }
        }
        return true;
    }

    /** JPA takes an offset and a row count as ints that are not negative, and a slice asks for one row more. */
    private static boolean isOutOfRange(@Nullable Object argument) {
        if (argument instanceof Pageable page && page.isPaged()) {
            return page.getOffset() > Integer.MAX_VALUE || page.getPageSize() == Integer.MAX_VALUE;
        }
        return argument instanceof Limit limit && limit.isLimited() && limit.max() < 0;
    }

    /** Some kinds of query reject expressions, an order for nulls, or ignoring the case of a number. */
    private boolean isKnown(Sort.Order order) {
        return order.getClass() == Sort.Order.class
                && order.getNullHandling() == Sort.NullHandling.NATIVE
                && !order.isIgnoreCase()
                && properties.contains(order.getProperty());
    }
}
