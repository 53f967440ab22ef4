CREATE TABLE product (sku varchar(40) PRIMARY KEY);
INSERT INTO product VALUES ('old');
