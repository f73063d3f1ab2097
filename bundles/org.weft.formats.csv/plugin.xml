<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.model.exporters">
    <exporter id="csv" class="org.weft.formats.csv.CsvExporter"/>
  </extension>
</plugin>
