package io.github.bloomguard.filter;

import io.github.bloomguard.internal.bits.KeyHasher;

class CountingFilterTest extends DeletingFilterContract {

    @Override
    DeletingFilter create(long capacity, double rate, long salt) {
        return new CountingFilter(capacity, rate, new KeyHasher(salt));
    }
}
