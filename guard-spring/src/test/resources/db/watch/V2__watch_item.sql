SELECT bloom_guard.watch('item', 'code');
