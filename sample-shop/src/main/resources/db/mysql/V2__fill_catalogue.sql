-- The same products as on the other databases. Each server reads only its own of the two comments.
SET SESSION /*!80000 cte_max_recursion_depth */ /*M! max_recursive_iterations */ = ${catalogue-size};

INSERT INTO product (id, sku, name, price)
WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < ${catalogue-size})
SELECT n,
       CONCAT('SKU-', LPAD(n, 8, '0')),
       CONCAT(
          ELT(1 + MOD(n, 23),
              'Alder', 'Bracken', 'Cobble', 'Dunmore', 'Elmstead', 'Fenwick', 'Gorse', 'Harbour', 'Islay', 'Juniper',
              'Kestrel', 'Larch', 'Marlow', 'Northgate', 'Orchard', 'Pembrey', 'Quayside', 'Rowan', 'Saltmarsh',
              'Tarn', 'Upland', 'Vale', 'Wren'),
          ' ',
          ELT(1 + MOD(n, 19),
              'Classic', 'Compact', 'Everyday', 'Heritage', 'Studio', 'Essential', 'Nordic', 'Coastal', 'Signature',
              'Modern', 'Rustic', 'Urban', 'Artisan', 'Weekend', 'Original', 'Premium', 'Vintage', 'Cottage',
              'Lightweight'),
          ' ',
          ELT(1 + MOD(n, 31),
              'Teapot', 'Desk Lamp', 'Backpack', 'Wool Throw', 'Kettle', 'Wall Clock', 'Casserole Dish', 'Umbrella',
              'Bath Towel', 'Coffee Grinder', 'Planter', 'Picnic Blanket', 'Serving Bowl', 'Lantern', 'Apron',
              'Footstool', 'Vacuum Flask', 'Cushion', 'Bread Bin', 'Watering Can', 'Tote Bag', 'Vase', 'Frying Pan',
              'Doormat', 'Fountain Pen', 'Laundry Basket', 'Scarf', 'Pepper Mill', 'Side Table', 'Mug Set',
              'Toaster'),
          ', ',
          ELT(1 + MOD(n, 13),
              'Charcoal', 'Sage', 'Navy', 'Ochre', 'Ivory', 'Terracotta', 'Slate', 'Teal', 'Plum', 'Sand', 'Olive',
              'Burgundy', 'Sky Blue')),
       12.99 + MOD(MOD(n, 79) * 37, 79)
FROM series
WHERE n <= ${catalogue-size};

-- Building the index once is quicker than keeping it up during the fill.
ALTER TABLE product ADD CONSTRAINT product_sku UNIQUE (sku);
