-- Runs on both H2 and PostgreSQL. The lists' lengths are different primes, so the first 176,111 names all differ.
INSERT INTO product (sku, name, price)
SELECT 'SKU-' || LPAD(CAST(n AS VARCHAR), 8, '0'),
       (ARRAY['Alder', 'Bracken', 'Cobble', 'Dunmore', 'Elmstead', 'Fenwick', 'Gorse', 'Harbour', 'Islay', 'Juniper',
              'Kestrel', 'Larch', 'Marlow', 'Northgate', 'Orchard', 'Pembrey', 'Quayside', 'Rowan', 'Saltmarsh',
              'Tarn', 'Upland', 'Vale', 'Wren'])[1 + MOD(n, 23)]
       || ' ' ||
       (ARRAY['Classic', 'Compact', 'Everyday', 'Heritage', 'Studio', 'Essential', 'Nordic', 'Coastal', 'Signature',
              'Modern', 'Rustic', 'Urban', 'Artisan', 'Weekend', 'Original', 'Premium', 'Vintage', 'Cottage',
              'Lightweight'])[1 + MOD(n, 19)]
       || ' ' ||
       (ARRAY['Teapot', 'Desk Lamp', 'Backpack', 'Wool Throw', 'Kettle', 'Wall Clock', 'Casserole Dish', 'Umbrella',
              'Bath Towel', 'Coffee Grinder', 'Planter', 'Picnic Blanket', 'Serving Bowl', 'Lantern', 'Apron',
              'Footstool', 'Vacuum Flask', 'Cushion', 'Bread Bin', 'Watering Can', 'Tote Bag', 'Vase', 'Frying Pan',
              'Doormat', 'Fountain Pen', 'Laundry Basket', 'Scarf', 'Pepper Mill', 'Side Table', 'Mug Set',
              'Toaster'])[1 + MOD(n, 31)]
       || ', ' ||
       (ARRAY['Charcoal', 'Sage', 'Navy', 'Ochre', 'Ivory', 'Terracotta', 'Slate', 'Teal', 'Plum', 'Sand', 'Olive',
              'Burgundy', 'Sky Blue'])[1 + MOD(n, 13)],
       12.99 + MOD(MOD(n, 79) * 37, 79)
FROM GENERATE_SERIES(1, ${catalogue-size}) AS series (n);

-- Building the index once is quicker than keeping it up during the fill.
ALTER TABLE product ADD CONSTRAINT product_sku UNIQUE (sku);
