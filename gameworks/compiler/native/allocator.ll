; The allocator for the lists, arrays and sets that compiled code makes. It takes the place of
; Numba's runtime (NRT), under the same names.
;
; Rules make many short lists, and none is shared between threads or outlasts a call from Python.
; So reference counts need not be atomic, and each thread takes blocks from a free list of its own
; (block_pool.py). A block has room for a short list's items. Longer ones get memory from malloc.
; That file also gives the sizes and places that start with a dollar sign here.

%Block = type {
  i64,        ; 0: the reference count or, while it is free, the next free block
  i64,        ; 1: not 0 if it needs more than to be put back on the free list
  ptr,        ; 2: the destructor of a list's or a set's items
  ptr,        ; 3: the data: its own room, or memory from malloc. Numba's code reads it here.
  ptr,        ; 4: the destructor of anything else, such as a dict
  i64,        ; 5: not 0 if the block itself came from malloc
  [$room_bytes x i8]  ; 6: its own room
}

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; The result is fixed for a thread, so LLVM may ask once and keep it.
@gameworks_pool_key = external global i8
declare ptr @gameworks_thread_value(ptr) memory(none) nounwind willreturn speculatable

define ptr @NRT_MemInfo_data_fast(ptr %block) alwaysinline {
  %field = getelementptr %Block, ptr %block, i64 0, i32 $data
  %data = load ptr, ptr %field, !tbaa !0
  ret ptr %data
}

define void @NRT_incref(ptr %block) alwaysinline {
  %is_constant = icmp eq ptr %block, null
  br i1 %is_constant, label %done, label %count
count:
  %before = load i64, ptr %block, !tbaa !0
  %after = add i64 %before, 1
  store i64 %after, ptr %block, !tbaa !0
  br label %done
done:
  ret void
}

define void @NRT_decref(ptr %block) {
  %is_constant = icmp eq ptr %block, null
  br i1 %is_constant, label %done, label %count
count:
  %before = load i64, ptr %block, !tbaa !0
  %after = sub i64 %before, 1
  store i64 %after, ptr %block, !tbaa !0
  %is_unused = icmp eq i64 %after, 0
  br i1 %is_unused, label %release, label %done
release:
  %field = getelementptr %Block, ptr %block, i64 0, i32 1
  %marked = load i64, ptr %field, !tbaa !0
  %is_simple = icmp eq i64 %marked, 0
  br i1 %is_simple, label %simple, label %other
simple:
  call void @put_back(ptr %block)
  br label %done
other:
  call void @destroy(ptr %block)
  br label %done
done:
  ret void
}

define internal void @put_back(ptr %block) alwaysinline {
  %first_free = call ptr @gameworks_thread_value(ptr @gameworks_pool_key)
  %next = load ptr, ptr %first_free, !tbaa !0
  store ptr %next, ptr %block, !tbaa !0
  store ptr %block, ptr %first_free, !tbaa !0
  ret void
}

; A free block has its fields 1 to 5 as a new one needs them, so this restores them.
define internal void @destroy(ptr %block) noinline {
  %data = call ptr @NRT_MemInfo_data_fast(ptr %block)
  %items_field = getelementptr %Block, ptr %block, i64 0, i32 2
  %of_items = load ptr, ptr %items_field
  %has_items = icmp ne ptr %of_items, null
  br i1 %has_items, label %items, label %after_items
items:
  call void %of_items(ptr %data)
  br label %after_items
after_items:
  %other_field = getelementptr %Block, ptr %block, i64 0, i32 4
  %of_other = load ptr, ptr %other_field
  %has_other = icmp ne ptr %of_other, null
  br i1 %has_other, label %other, label %after_other
other:
  call void %of_other(ptr %data, i64 0, ptr null)
  br label %after_other
after_other:
  call void @NRT_MemInfo_varsize_free(ptr %block, ptr %data)
  %origin_field = getelementptr %Block, ptr %block, i64 0, i32 5
  %origin = load i64, ptr %origin_field
  %is_pooled = icmp eq i64 %origin, 0
  br i1 %is_pooled, label %pooled, label %allocated
pooled:
  call void @clear(ptr %block, i64 0)
  call void @put_back(ptr %block)
  ret void
allocated:
  call void @free(ptr %block)
  ret void
}

define internal void @clear(ptr %block, i64 %from_malloc) {
  %room = getelementptr %Block, ptr %block, i64 0, i32 $room
  %fields = getelementptr %Block, ptr %block, i64 0, i32 1
  %one = insertvalue {i64, ptr, ptr, ptr, i64} zeroinitializer, i64 %from_malloc, 0
  %two = insertvalue {i64, ptr, ptr, ptr, i64} %one, ptr %room, 2
  %all = insertvalue {i64, ptr, ptr, ptr, i64} %two, i64 %from_malloc, 4
  store {i64, ptr, ptr, ptr, i64} %all, ptr %fields
  ret void
}

define internal void @set_field(ptr %block, ptr %field, ptr %value) alwaysinline {
  store ptr %value, ptr %field
  %mark = getelementptr %Block, ptr %block, i64 0, i32 1
  store i64 1, ptr %mark
  ret void
}

; Each way to allocate gives null if there is no memory.
define ptr @NRT_MemInfo_alloc(i64 %size) alwaysinline {
  %first_free = call ptr @gameworks_thread_value(ptr @gameworks_pool_key)
  %block = load ptr, ptr %first_free, !tbaa !0
  %is_there = icmp ne ptr %block, null
  %fits = icmp ule i64 %size, $room_bytes
  %is_simple = and i1 %is_there, %fits
  br i1 %is_simple, label %simple, label %other
simple:
  %next = load ptr, ptr %block, !tbaa !0
  store ptr %next, ptr %first_free, !tbaa !0
  store i64 1, ptr %block, !tbaa !0
  %field = getelementptr %Block, ptr %block, i64 0, i32 $data
  %room = getelementptr %Block, ptr %block, i64 0, i32 $room
  store ptr %room, ptr %field, !tbaa !0  ; as it was, but now LLVM knows
  ret ptr %block
other:
  %allocated = call ptr @allocate_with_malloc(i64 %size)
  ret ptr %allocated
}

define internal ptr @allocate_with_malloc(i64 %size) noinline cold {
  %block = call ptr @malloc(i64 $block_bytes)
  %has_failed = icmp eq ptr %block, null
  br i1 %has_failed, label %failed, label %made
made:
  store i64 1, ptr %block
  call void @clear(ptr %block, i64 1)
  %data = call ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size)
  %has_no_data = icmp eq ptr %data, null
  br i1 %has_no_data, label %failed, label %done
failed:
  call void @free(ptr %block)
  ret ptr null
done:
  ret ptr %block
}

; Compiled code relies on no more than the alignment of one item.
define ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) {
  %block = call ptr @NRT_MemInfo_alloc(i64 %size)
  ret ptr %block
}

define ptr @NRT_MemInfo_new_varsize(i64 %size) alwaysinline {
  %block = call ptr @NRT_MemInfo_alloc(i64 %size)
  ret ptr %block
}

define ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %destructor) {
  %block = call ptr @NRT_MemInfo_alloc(i64 %size)
  %has_failed = icmp eq ptr %block, null
  br i1 %has_failed, label %done, label %made
made:
  %field = getelementptr %Block, ptr %block, i64 0, i32 2
  call void @set_field(ptr %block, ptr %field, ptr %destructor)
  br label %done
done:
  ret ptr %block
}

define ptr @NRT_MemInfo_alloc_dtor(i64 %size, ptr %destructor) {
  %block = call ptr @NRT_MemInfo_alloc(i64 %size)
  %has_failed = icmp eq ptr %block, null
  br i1 %has_failed, label %done, label %made
made:
  %field = getelementptr %Block, ptr %block, i64 0, i32 4
  call void @set_field(ptr %block, ptr %field, ptr %destructor)
  br label %done
done:
  ret ptr %block
}

define ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size) noinline {
  %field = getelementptr %Block, ptr %block, i64 0, i32 $data
  %room = getelementptr %Block, ptr %block, i64 0, i32 $room
  %data = load ptr, ptr %field
  %is_in_room = icmp eq ptr %data, %room
  %fits = icmp ule i64 %size, $room_bytes
  %stays = and i1 %is_in_room, %fits
  br i1 %stays, label %unmoved, label %move
unmoved:
  ret ptr %data
move:
  %old = select i1 %is_in_room, ptr null, ptr %data
  %new = call ptr @realloc(ptr %old, i64 %size)
  %has_failed = icmp eq ptr %new, null
  br i1 %has_failed, label %done, label %moved
moved:
  call void @set_field(ptr %block, ptr %field, ptr %new)
  br i1 %is_in_room, label %copy, label %done
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %room, i64 $room_bytes, i1 false)
  br label %done
done:
  ret ptr %new
}

; A set that grows asks for new data, copies its entries, and then frees the old.
define ptr @NRT_MemInfo_varsize_alloc(ptr %block, i64 %size) noinline {
  %new = call ptr @malloc(i64 %size)
  %has_failed = icmp eq ptr %new, null
  br i1 %has_failed, label %done, label %made
made:
  %field = getelementptr %Block, ptr %block, i64 0, i32 $data
  call void @set_field(ptr %block, ptr %field, ptr %new)
  br label %done
done:
  ret ptr %new
}

define void @NRT_MemInfo_varsize_free(ptr %block, ptr %data) {
  %room = getelementptr %Block, ptr %block, i64 0, i32 $room
  %is_in_room = icmp eq ptr %data, %room
  br i1 %is_in_room, label %done, label %allocated
allocated:
  call void @free(ptr %data)
  br label %done
done:
  ret void
}

; For the arguments of exceptions
define ptr @NRT_Allocate(i64 %size) {
  %memory = call ptr @malloc(i64 %size)
  ret ptr %memory
}

define void @NRT_Free(ptr %memory) {
  call void @free(ptr %memory)
  ret void
}

; Type-based alias analysis: a block's fields are apart from a list's size and items (aliasing.py).
!0 = !{!1, !1, i64 0}
!1 = !{!"block", !2, i64 0}
!2 = !{!"gameworks"}
