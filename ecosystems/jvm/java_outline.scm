; The captures are explained in query_outline.py, and those of the last section in java_outline.py.

; Definitions

((method_declaration
  (modifiers [(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)])
  name: (_) @name) @test
  (#match? @_mark "(Test|TestFactory|TestTemplate|\\bTheory|\\bProperty)$")
  (#not-match? @_mark "(Before|After)Test$"))
((method_declaration type: (void_type) name: (_) @name parameters: (_) @_parameters) @test
  (#match? @name "^test")
  (#eq? @_parameters "()"))
((method_declaration
  (modifiers [(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)])
  name: (_) @name) @hook
  (#match? @_mark "\\b(Before|After)(Each|All|Class|Method|Test|Suite)?$"))
((method_declaration name: (_) @name) @hook
  (#any-of? @name "setUp" "tearDown"))
((field_declaration
  (modifiers (marker_annotation name: (_) @_mark))
  declarator: (variable_declarator name: (_) @name)) @hook
  (#any-of? @_mark "Rule" "ClassRule" "RegisterExtension"))
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(static_initializer) @function
(class_body (block) @function)
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(annotation_type_declaration name: (_) @name) @class
(field_declaration declarator: (variable_declarator name: (_) @name)) @value
(constant_declaration declarator: (variable_declarator name: (_) @name)) @value
(block_comment) @prose

; Mentions

(type_identifier) @uses
(identifier) @uses
(method_invocation name: (_) @member)
(method_reference "::" (identifier) @member)
(field_access field: (_) @member)
[(string_fragment) (multiline_string_fragment)] @string

; Facts

(method_invocation name: (_) @call)
((object_creation_expression type: (_) @_type) @fact.concurrent
  (#any-of? @_type "Thread" "Timer" "ForkJoinPool" "ThreadPoolExecutor"))
((object_creation_expression) @fact.random
  (#match? @fact.random "^new (Secure|Splittable)?Random\\(\\)$"))
((object_creation_expression type: (_) @_type arguments: (argument_list . (_))) @fact.pinned
  (#eq? @_type "Random"))
((object_creation_expression) @fact.clock
  (#eq? @fact.clock "new Date()"))
((annotation) @fact.time_limit
  (#match? @fact.time_limit "^@(Timeout\\(([12]\\)|.*MILLI)|Test\\(.*time[oO]ut *= *1?[0-9]{1,3}\\b)"))
"synchronized" @fact.lock
[(while_statement) (do_statement)] @loop
((for_statement) @loop
  (#match? @loop "\\b(break|return)\\b"))
(lambda_expression) @callback
(object_creation_expression (class_body) @callback)

(assignment_expression left: (identifier) @written)
(update_expression (identifier) @written)
(assignment_expression left: (field_access object: (identifier) @_class field: (_) @written)
  (#match? @_class "^[A-Z]"))
(method_invocation object: (identifier) @written name: (_) @_method
  (#match? @_method "^(add|addAll|put|putAll|remove|clear|set|incrementAndGet)$")
  (#not-match? @written "^[A-Z][a-z]"))
(formal_parameter name: (_) @local)
(enhanced_for_statement name: (_) @local)
(lambda_expression parameters: [(identifier) @local (inferred_parameters (identifier) @local)])
(local_variable_declaration declarator: (variable_declarator name: (_) @local))
((field_declaration declarator: (variable_declarator name: (_) @local)) @_field
  (#not-match? @_field "\\bstatic\\b"))

(enhanced_for_statement
  value: [(identifier) @iterated (method_invocation object: (identifier) @iterated)])
(method_invocation object: (identifier) @iterated name: (_) @_method
  (#any-of? @_method "stream" "iterator" "forEach" "keySet" "values" "entrySet"))
(variable_declarator name: (_) @unordered value: (_) @_value
  (#match? @_value "^(new (Concurrent)?Hash(Map|Set)|(Set|Map)\\.of)\\b"))
((method_invocation name: (_) @sorts)
  (#any-of? @sorts "sort" "sorted"))

; Java's own

(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration [(identifier) (scoped_identifier)] @import (asterisk)? @wildcard)
([(scoped_type_identifier) (field_access) (string_fragment)] @qualified
  (#match? @qualified "^([a-z][a-z0-9_]*\\.)+[A-Z][A-Za-z0-9_]*(#.*)?$"))
(superclass [(type_identifier) @parent (generic_type . (type_identifier) @parent)])
(super_interfaces
  (type_list [(type_identifier) @parent (generic_type . (type_identifier) @parent)]))
(method_invocation
  object: [(identifier) @receiver
           (field_access field: (_) @receiver)
           (object_creation_expression type: (type_identifier) @receiver)]
  name: (_) @selected)
(_ type: [(type_identifier) @type (generic_type . (type_identifier) @type)]
   declarator: (variable_declarator name: (_) @variable))
(formal_parameter
  type: [(type_identifier) @type (generic_type . (type_identifier) @type)]
  name: (_) @variable)
(variable_declarator
  name: (_) @variable
  value: (object_creation_expression type: (type_identifier) @type))
((annotation name: (_) @_mark arguments: (_) @provider)
  (#match? @_mark "(Method|Field)Source$"))
((marker_annotation name: (_) @provider)
  (#match? @provider "(Method|Field)Source$"))
