CREATE TABLE product (id BIGINT PRIMARY KEY, public_id UUID);
