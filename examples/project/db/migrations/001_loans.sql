CREATE TABLE loans (
  id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  tool text NOT NULL,
  due  date NOT NULL
);
