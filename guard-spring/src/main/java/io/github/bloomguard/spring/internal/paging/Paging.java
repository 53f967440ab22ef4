package io.github.bloomguard.spring.internal.paging;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Pageable;

/** Spring Data's arguments that sort and page. Only a method that takes one loads this class. */
public final class Paging {
    private Paging() {}

    /**
     * Returns what decides whether Spring Data accepts such an argument, which is equal for all that fare alike. JPA takes
     * an offset and a row count as ints that are not negative, and a slice asks for one row more.
     */
    public static Object kindOf(Object argument) {
        if (argument instanceof Pageable page) {
            return page.isUnpaged()
                    ? List.of(page.getSort())
                    : List.of(
                            page.getClass(),
                            page.getSort(),
                            page.getOffset() <= Integer.MAX_VALUE,
                            page.getPageSize() < Integer.MAX_VALUE);
        }
        return argument instanceof Limit limit && limit.isLimited() ? List.of(Integer.signum(limit.max())) : argument;
    }
}
