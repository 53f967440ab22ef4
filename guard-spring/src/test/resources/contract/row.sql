INSERT INTO maker VALUES (1#);
INSERT INTO article VALUES (#, 'sku-#', TRUE, 1#, 'Zoe.#@Example.org', (ARRAY['RED', 'GREEN', 'BLUE'])[#], #, 'EAN#',
    '00000000-0000-0000-0000-00000000000#', #.50, DATE '2020-01-0#', 'A#', CAST('digest-#' AS BYTEA));
INSERT INTO stock VALUES (#, 'sku-#', 5);
INSERT INTO sales."order" VALUES ('sku-#', 'sku-#');
