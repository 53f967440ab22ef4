package io.github.bloomguard.filter;

import java.util.UUID;

/** Turns the keys that leave into hashes. */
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
