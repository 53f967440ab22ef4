package io.github.bloomguard;

/** How one method compares its key with the table's. It lets a guard settle a false positive that keeps coming back. */
@FunctionalInterface
public interface Comparison {

    /**
     * Asks the table whether any row committed before this call equals the key, with none of the method's other
     * conditions. In doubt it returns true.
     */
    boolean findsRow(Object key) throws Exception;
}
