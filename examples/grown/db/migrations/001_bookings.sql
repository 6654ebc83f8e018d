CREATE TABLE bookings (id bigint PRIMARY KEY, crossing bigint NOT NULL, passengers int NOT NULL);
