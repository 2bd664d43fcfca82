package io.millrace.catalog;

/** A catalog that lasts as long as this object, for simulations and benchmarks. */
public final class MemoryCatalogLog implements CatalogLog {
  private volatile Catalog catalog;

  public MemoryCatalogLog(Catalog initial) {
    catalog = initial;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public synchronized Outcome commit(CatalogCommand command) {
    Outcome outcome = command.apply(catalog);
    catalog = outcome.catalog();
    return outcome;
  }
}
