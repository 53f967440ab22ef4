package io.github.bloomguard.filter;

import io.github.bloomguard.internal.bits.KeyHasher;
import java.util.UUID;

/** The base of filters that can delete: it hashes the keys to remove, as {@link HashedFilter} hashes those to add. */
abstract class HashedDeletingFilter extends HashedFilter implements DeletingFilter {

    HashedDeletingFilter(KeyHasher hasher) {
        super(hasher);
    }

    abstract void takeOut(long hash);

    @Override
    public final void remove(long key) {
        takeOut(hasher.hash(key));
    }

    @Override
    public final void remove(CharSequence key) {
        takeOut(hasher.hash(key));
    }

    @Override
    public final void remove(UUID key) {
        takeOut(hasher.hash(key));
    }

    @Override
    public final void remove(byte[] key) {
        takeOut(hasher.hash(key));
    }
}
