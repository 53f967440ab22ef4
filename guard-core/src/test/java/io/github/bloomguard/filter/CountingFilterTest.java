package io.github.bloomguard.filter;

class CountingFilterTest extends DeletingFilterContract {

    @Override
    DeletingFilter create(long capacity, double rate, long salt) {
        return new CountingFilter(capacity, rate, new KeyHasher(salt));
    }
}
