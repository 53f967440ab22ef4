package io.github.bloomguard.spi;

/**
 * Asks the table whether it has a key, comparing as one method does. A guard uses it to confirm a repeated false
 * positive.
 */
@FunctionalInterface
public interface Comparison {

    /**
     * Asks the table whether any row committed before this call equals the key, with none of the method's other
     * conditions. In doubt it returns true.
     */
    boolean findsRow(Object key) throws Exception;
}
