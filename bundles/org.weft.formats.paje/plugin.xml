<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.model.importers">
    <importer id="paje" name="Pajé" class="org.weft.formats.paje.PajeImporter"/>
  </extension>
</plugin>
