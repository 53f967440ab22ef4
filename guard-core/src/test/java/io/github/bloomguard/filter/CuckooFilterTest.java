package io.github.bloomguard.filter;

class CuckooFilterTest extends FilterContract {

    @Override
    DeletingFilter create(long capacity, double rate, long salt) {
        return CuckooFilter.create(capacity, rate, new KeyHasher(salt));
    }
}
